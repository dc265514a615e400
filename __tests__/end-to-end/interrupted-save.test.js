import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { TOKEN } from '../support/action.js'
import { CLI, folder, runCli } from '../support/cli.js'
import { withGithub } from '../support/github.js'
import { bump } from '../support/scenes.js'
import { reseed } from '../support/simulate.js'

test('a run whose --save was killed is refused', async () => {
  reseed(1)
  const { run, baseOf } = bump({ size: 10 })
  const saved = join(folder(), 'saved')
  let child
  let logs = 0
  const intercept = ({ url }) => void (url.endsWith('/logs') && ++logs === 4 && child.kill('SIGKILL'))
  const [, signal] = await withGithub({ run, base: baseOf(2), intercept }, github => {
    const url = `https://github.com/acme/libs/actions/runs/${run.id}`
    child = spawn(process.execPath, [CLI, url, '--save', saved], {
      env: { GITHUB_API_URL: github.url, GH_TOKEN: TOKEN }
    })
    return once(child, 'close')
  })
  expect(signal).toBe('SIGKILL')
  expect(await runCli([saved])).toMatchObject({ code: 2, stderr: expect.stringContaining('--save did not finish') })
})
