import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { runAction } from '../support/action.js'
import { withGithub } from '../support/github.js'
import { A, fails, ran } from '../support/scenes.js'
import { cases, reseed, run } from '../support/simulate.js'

/**
 * Runs the action with a proxy on loopback that takes every host for 127.0.0.1. `farAway` says which of the two servers
 * gets a name under .localhost; that one goes through the proxy, since the other is named in NO_PROXY.
 */
async function throughProxy(farAway) {
  reseed(2)
  const tests = cases(5)
  const world = { run: run({ [A]: [ran(tests, fails(tests[1].name))] }) }
  const hosts = new Set()
  const proxy = createServer().on('connect', ({ url }, client) => {
    const [host, port] = url.split(':')
    hosts.add(host)
    const server = connect(Number(port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'))
    for (const socket of [client, server]) socket.on('error', () => socket.destroy())
    client.pipe(server).pipe(client)
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const { report } = await withGithub(world, github => {
    const named = url => url.replace('127.0.0.1', `${farAway}.localhost`)
    if (farAway === 'storage') world.storage = named(github.storageUrl)
    const env = {
      http_proxy: `http://127.0.0.1:${proxy.address().port}`,
      NO_PROXY: '127.0.0.1',
      GITHUB_API_URL: farAway === 'api' ? named(github.url) : github.url
    }
    return runAction(github, { env, inputs: { digests: 'false', check: 'false' } })
  })
  proxy.close()
  return { hosts: [...hosts], gaps: report.gaps }
}

test.each(['api', 'storage'])('the proxy is used for the %s alone when NO_PROXY names the other', async farAway => {
  expect(await throughProxy(farAway)).toEqual({ hosts: [`${farAway}.localhost`], gaps: [] })
})
