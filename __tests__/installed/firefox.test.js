// The parts of the page that depend on the browser, in headless Firefox. Playwright cannot drive a stock Firefox, so
// these tests speak WebDriver to geckodriver.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { folder, runCli } from '../support/cli.js'

const [CONTROL, RELEASE_KEYS] = ['\ue009', '\ue000']
const cases = Array.from(
  { length: 300 },
  (_, n) => `<testcase classname="kiln" name="test_${n}"><failure message="too cold"/></testcase>`
)
const root = folder({ 'results.xml': `<testsuite name="pytest">${cases.join('')}</testsuite>`, 'log.html': 'A log' })
const urlOf = name => pathToFileURL(join(root, name)).href
let driver, session

async function send(path, body = {}, method = 'POST') {
  const response = await fetch(session + path, {
    method,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body)
  })
  const { value } = await response.json()
  if (!response.ok) throw new Error(value.message)
  return value
}

const evaluate = (inPage, ...args) => send('/execute/sync', { script: `return (${inPage})(...arguments)`, args })

async function actOn(selector, action, body) {
  const [id] = Object.values(await send('/element', { using: 'css selector', value: selector }))
  await send(`/element/${id}/${action}`, body)
}
const click = selector => actOn(selector, 'click')
const type = text => actOn('[type=search]', 'value', { text })

const loadKind = () => performance.getEntriesByType('navigation')[0].type

async function eventually(inPage, expected) {
  for (let tries = 0; tries < 100 && JSON.stringify(await evaluate(inPage)) !== JSON.stringify(expected); tries++)
    await sleep(100)
  expect(await evaluate(inPage)).toEqual(expected)
}

beforeAll(async () => {
  await runCli([join(root, 'results.xml'), '--html', join(root, 'page.html')])
  driver = spawn('geckodriver', ['--port', '0', '--websocket-port', '0'], { stdio: ['ignore', 'pipe', 'ignore'] })
  await once(driver, 'spawn')
  const [greeting] = await once(driver.stdout, 'data')
  session = `http://${/127\.0\.0\.1:\d+/.exec(greeting)[0]}/session`
  const alwaysMatch = {
    // A closed port keeps the browser's own services off the network.
    proxy: { proxyType: 'manual', httpProxy: '127.0.0.1:1', sslProxy: '127.0.0.1:1' },
    'moz:firefoxOptions': { args: ['-headless'], prefs: { 'network.proxy.failover_direct': false } }
  }
  session += `/${(await send('', { capabilities: { alwaysMatch } })).sessionId}`
}, 120_000)

afterAll(() => send('', {}, 'DELETE').finally(() => driver.kill()))

beforeEach(async () => {
  await send('/url', { url: 'about:blank' })
  await send('/url', { url: urlOf('page.html') })
})

test('Copy gives the command to paste', async () => {
  await click('.copy button')
  await eventually(() => document.querySelector('.copy button').textContent, 'Copied')
  await type(`${CONTROL}v${RELEASE_KEYS}`)
  await eventually(() => document.querySelector('[type=search]').value, 'pytest kiln.py::test_0')
})

test.each([
  ['Back', () => send('/url', { url: urlOf('log.html') }).then(() => send('/back'))],
  // WebDriver's own refresh is a forced one, after which Firefox always starts at the top.
  ['Reload', () => evaluate(() => location.reload()).then(() => eventually(loadKind, 'reload'))]
])('%s keeps the search, the filter, the open row and its place on the screen', async (_, leaveAndReturn) => {
  const place = () => [
    document.querySelector('[type=search]').value,
    document.querySelectorAll('input:checked').length,
    document.querySelectorAll('.subject').length,
    document.querySelector('.subject[open] > summary')?.textContent,
    Math.round(scrollY)
  ]
  await click('.chip input')
  await type('test_1')
  for (const selector of ['.subjects > summary', '.subjects .growing > button', '.subject:nth-child(90) > summary'])
    await click(selector)
  await eventually(() => JSON.stringify(history.state).includes('kiln.py::'), true)
  const before = await evaluate(place)
  expect([...before.slice(0, 3), before[4] > 1000]).toEqual(['test_1', 1, 111, true])
  await leaveAndReturn()
  await eventually(place, before)
})
