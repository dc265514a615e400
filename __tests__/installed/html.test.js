// Opens pages that the built command wrote, from simulated runs, in headless Chromium.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals'
import { chromium } from 'playwright-core'
import { parse } from 'yaml'
import { shaOf } from '../github/stand-in/commits.js'
import { CLI, folder, ROOT, runCli } from '../support/cli.js'
import { REPO, serve } from '../support/github.js'
import { A, B, bump, fails, navi, ran, shard, strix, suite } from '../support/scenes.js'
import { cases, history, host, on, reseed, run } from '../support/simulate.js'
import { days, tend } from '../support/tickets.js'

const PHONE = { viewport: { width: 320, height: 640 } }
const DESKTOP = { viewport: { width: 1280, height: 720 } }
const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] }
const EXAMPLE = join(ROOT, 'examples/submodule-bump')

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const onPath = process.env.PATH.split(delimiter).flatMap(dir => names.map(name => join(dir, name)))
  const found = process.env.CHROMIUM ?? onPath.find(existsSync)
  if (!found) throw new Error('Put chromium on PATH, or set CHROMIUM to its path.')
  return found
}

let browser, example
const opened = []

beforeAll(async () => {
  browser = await chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update']
  })
  example = await pageOf([EXAMPLE])
})
afterAll(() => browser?.close())

// Whatever a test does, its pages log no error, open no dialog and ask for nothing but themselves.
afterEach(async () => {
  const pages = opened.splice(0)
  await Promise.all(pages.map(({ page }) => page.close()))
  expect(pages.flatMap(({ problems }) => problems)).toEqual([])
})

async function pageOf(args, options) {
  const file = join(folder(), 'page.html')
  const { code, stderr } = await runCli([...args, '--html', file], options)
  if (code !== 0) throw new Error(stderr)
  return file
}

async function pageOfWorld(world, argsOf = github => [github.workflowRun.html_url]) {
  const github = await serve(world)
  return pageOf(argsOf(github), { github }).finally(github.close)
}

/** A copy of a page whose data `edit` has changed, for data that would take long to simulate. */
function edited(file, edit) {
  const html = readFileSync(file, 'utf8').replace(/(?<=id="page-data">)[^<]*/, json => {
    const data = JSON.parse(json)
    edit(data.report ?? data.history)
    return JSON.stringify(data).replaceAll('<', '\\u003c')
  })
  return join(folder({ 'page.html': html }), 'page.html')
}

async function open(file, options) {
  const page = await browser.newPage({ offline: true, ...options })
  const [url, problems] = [pathToFileURL(file).href, []]
  page.on('console', message => problems.push(`console: ${message.text()}`))
  page.on('pageerror', error => problems.push(`error: ${error.stack}`))
  page.on('dialog', dialog => dialog.dismiss(problems.push(`dialog: ${dialog.message()}`)))
  page.on('request', request => request.url() === url || problems.push(`request: ${request.url()}`))
  opened.push({ page, problems })
  await page.goto(url)
  return page
}

const texts = (within, selector) => within.locator(selector).allTextContents()
const verdicts = page => texts(page, '.verdict .badge')
const searchFor = (page, words) => page.getByRole('searchbox', { name: 'Search tests' }).fill(words)
const overflow = page => page.evaluate(() => document.documentElement.scrollWidth - innerWidth)

const clipboard = page => page.evaluate(() => navigator.clipboard.readText())

async function copyFrom(page, within) {
  await within.getByRole('button', { name: 'Copy' }).first().click()
  await within.getByRole('button', { name: 'Copied' }).waitFor()
  return clipboard(page)
}

async function expand(details) {
  await details.locator('> summary').click()
  await details.locator('> .body').waitFor()
  return details
}

async function expandAll(page) {
  for (let closed; (closed = await page.$('details:not([open])')); await closed.waitForSelector(':scope > .body'))
    await closed.evaluate(details => (details.open = true))
}

/** How many pixels of a section's chart have exactly the colour of one of the page's tones. */
const pixels = (page, section, tone) =>
  page.locator(`#${section} canvas`).evaluate((canvas, name) => {
    const probe = new OffscreenCanvas(1, 1).getContext('2d')
    probe.fillStyle = getComputedStyle(canvas).getPropertyValue(`--${name}`)
    probe.fillRect(0, 0, 1, 1)
    const [wanted] = new Uint32Array(probe.getImageData(0, 0, 1, 1).data.buffer)
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')
    copy.drawImage(canvas, 0, 0)
    const all = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer)
    return all.filter(pixel => pixel === wanted).length
  }, tone)

const xml = text => text.replace(/[&<>"]/g, char => `&#${char.charCodeAt(0)};`)
const junit = rows =>
  `<testsuite name="s">${rows
    .map(
      ([name, failure]) =>
        `<testcase classname="Suite" name="${xml(name)}">${failure ? `<failure message="${xml(failure)}"/>` : ''}</testcase>`
    )
    .join('')}</testsuite>`
const pageOfReport = rows => pageOf([folder({ 'results.xml': junit(rows) })])

describe('a red run', () => {
  test('gives the headline, and the findings in two parts', async () => {
    const page = await open(example)
    expect(await page.getByRole('heading', { level: 1 }).textContent()).toContain('fix 1 regression and 1 hang')
    const part = name => texts(page.getByRole('region', { name }), '.verdict .badge')
    expect(await part('Look at these')).toEqual(['✕regression', '✕hang', '!flaky (new)'])
    expect(await part('Not your change')).toEqual(['✓slow-runner', '✓rate-limit'])
    expect(await page.locator('#notes').textContent()).toContain('is simulated')
  })

  test('opens a finding to its evidence', async () => {
    const page = await open(example)
    const flake = page.locator('.finding', { hasText: 'flaky (new)' })
    await expand(flake.locator('.evidence'))
    expect(await texts(flake, '.grid tr > *')).toEqual([
      ...['Host', 'Attempt 1', 'Attempt 2'],
      ...['lab-navi-70', '✕failed', ''],
      ...['lab-navi-71', '', '✓passed']
    ])
    const log = await flake.getByRole('link', { name: 'Open the log' }).getAttribute('href')
    expect(log).toMatch(/\/job\/\d+$/)
    expect(await flake.getByRole('link', { name: 'failed' }).getAttribute('href')).toBe(log)
    await expand(flake.locator('.quarantine'))
    const shown = await flake.textContent()
    for (const part of [
      'Next: ',
      'ops.cpp:119',
      'flake-triage stress',
      '--gtest_filter=Smoke/',
      'exclude_gpu:',
      'known-issues:'
    ])
      expect(shown).toContain(part)
  })

  test.each([
    ['phone', 'light', { viewport: { width: 360, height: 640 } }],
    ['phone', 'dark', { viewport: { width: 360, height: 640 } }],
    ['desktop', 'light', DESKTOP],
    ['desktop', 'dark', DESKTOP]
  ])(
    'says whose it is, which test, why and what to do on the first screen of a %s, %s',
    async (_, colorScheme, size) => {
      const page = await open(example, { ...size, colorScheme })
      const parts = {
        '.verdict': 'probably your change',
        h3: 'LoadsBundledModels',
        '.cause': 'no model files',
        '.next': 'Next:'
      }
      for (const [selector, text] of Object.entries(parts)) {
        const part = page.locator(`.finding ${selector}`).first()
        const { y, height } = await part.boundingBox()
        expect(await part.textContent()).toContain(text)
        expect(y + height).toBeLessThanOrEqual(size.viewport.height)
      }
    }
  )

  test('shows the stack of a hang, and a note for the fleet to copy', async () => {
    const fleetNote = 'lab-navi-85 hangs.\n  Please take it out of the pool.'
    const file = edited(example, ({ findings }) => Object.assign(findings[1], { stack: '#0 wait_for_gpu', fleetNote }))
    const page = await open(file, CLIPBOARD)
    const hang = page.locator('.finding').nth(1)
    expect(await (await expand(hang.locator('.evidence'))).textContent()).toContain('Stack#0 wait_for_gpu')
    expect(await copyFrom(page, await expand(hang.locator('.fleet-note')))).toBe(fleetNote)
  })

  test('copies a command', async () => {
    const page = await open(example, CLIPBOARD)
    expect(await copyFrom(page, page.locator('.finding').first())).toMatch(
      /^flake-triage run --filtered -- \S+ --gtest_filter=GPU_ConvModel_FP32\.LoadsBundledModels$/
    )
  })

  test('prints whole charts in light colours, and the evidence', async () => {
    const page = await open(example, { ...DESKTOP, colorScheme: 'dark' })
    await page.evaluate(() => addEventListener('beforeprint', () => (window.printed = document.body.innerText)))
    await page.pdf()
    expect(await page.evaluate(() => window.printed)).toContain('conv_model.cpp:88')
    expect(await page.locator('details[open]').count()).toBe(0)

    // A browser lays the paper out without giving the charts a turn to redraw, so the test measures at once too.
    await page.emulateMedia({ media: 'print' })
    const widths = await page.evaluate(() => {
      document.body.style.width = '600px'
      return [...document.querySelectorAll('canvas')].map(canvas => canvas.getBoundingClientRect().width)
    })
    expect(widths.map(width => width > 500 && width < 600)).toEqual([true, true])
    expect(await page.evaluate(() => getComputedStyle(document.body).color)).toBe('rgb(31, 35, 40)')
  })

  test('draws hangs and the slow host, and draws them anew in the dark', async () => {
    const page = await open(example, { colorScheme: 'light' })
    const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
    const grounds = new Set()
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme })
      await page.evaluate(() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))))
      grounds.add(await ground())
      for (const tone of ['hang', 'warn', 'bad', 'good'])
        expect(await pixels(page, 'timeline', tone)).toBeGreaterThan(500)
      for (const tone of ['warn', 'calm']) expect(await pixels(page, 'host-speed', tone)).toBeGreaterThan(50)
    }
    expect(grounds.size).toBe(2)
  })

  test('gives each chart as a table', async () => {
    const page = await open(example)
    const timeline = await expand(page.locator('#timeline .as-table'))
    expect(await timeline.locator('tbody tr').count()).toBe(14)
    expect(await texts(timeline, 'tr:has(.hang) code')).toEqual(['lab-navi-85', 'lab-navi-86', 'lab-navi-87'])
    const paces = await expand(page.locator('#host-speed .as-table'))
    expect(await paces.locator('tbody tr').first().textContent()).toMatch(/^windows-strix-halo-2◆6\.\d+× slow/)
  })

  test.each([
    ['SOFTMAX', ['✕hang']],
    ['lab-navi-71', ['!flaky (new)']],
    ['no model files', ['✕regression']],
    ['windows 429', ['✓rate-limit']],
    ['.*', []]
  ])('searches for %s', async (words, expected) => {
    const page = await open(example)
    await searchFor(page, words)
    expect(await verdicts(page)).toEqual(expected)
    expect(await page.locator('#findings [role=status]').textContent()).toBe(`${expected.length} of 5 findings`)
  })

  test('filters by verdict and by what still fails', async () => {
    const page = await open(example)
    const box = name => page.getByRole('checkbox', { name })
    await box('hang').check()
    await box('flaky').check()
    expect(await verdicts(page)).toEqual(['✕hang', '!flaky (new)'])
    await box('still failing').check()
    expect(await verdicts(page)).toEqual(['✕hang'])
    await box('hang').uncheck()
    await box('flaky').uncheck()
    expect(await verdicts(page)).toEqual(['✕regression', '✕hang'])
  })

  test.each([
    // On a phone the first two keys open the filters.
    ['phone', PHONE, ['Tab', 'Enter']],
    ['desktop', DESKTOP, []]
  ])('works from the keyboard on a %s', async (_, size, openFilters) => {
    const page = await open(example, { ...size, ...CLIPBOARD })
    const press = async keys => {
      for (const key of keys) await page.keyboard.press(key)
    }
    await press(['Tab', 'Tab'])
    await page.keyboard.type('miopen')
    await press([...openFilters, 'Tab', 'Space'])
    expect(await verdicts(page)).toEqual(['✕regression', '✕hang'])
    // Past five verdicts and the link to the log.
    await press([...Array(7).fill('Tab'), 'Enter'])
    await page.getByRole('button', { name: 'Copied' }).waitFor()
    expect(await clipboard(page)).toContain('LoadsBundledModels')
    await press(['Tab', 'Enter'])
    expect(await page.locator('.evidence[open] pre').first().textContent()).toContain('conv_model.cpp:88')
    expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe('solid')
  })

  test('fits a phone with everything open, and clips no block', async () => {
    const page = await open(example, { ...PHONE, ...CLIPBOARD })
    await expandAll(page)
    expect(await overflow(page)).toBe(0)
    const clipped = await page.locator('pre').evaluateAll(all => all.filter(pre => pre.scrollWidth > pre.clientWidth))
    expect(clipped).toEqual([])
    const yaml = page.locator('.copy', { hasText: 'known-issues:' }).first()
    expect(parse(await copyFrom(page, yaml))['known-issues'][0].test).toBe('GPU_Softmax_FP16.BackwardLogChannel')
  })

  test('fits a window that narrows', async () => {
    const page = await open(example)
    await page.setViewportSize(PHONE.viewport)
    await page.waitForFunction(() => [...document.querySelectorAll('canvas')].every(canvas => canvas.clientWidth < 320))
    expect(await overflow(page)).toBe(0)
  })

  test('still gives the headline with scripts off', async () => {
    const page = await open(example, { javaScriptEnabled: false })
    expect(await page.locator('h1').textContent()).toBe('Blocking: fix 1 regression and 1 hang')
  })
})

describe("the reader's place", () => {
  const RETURNS = [
    ['Back', page => page.goto('about:blank').then(() => page.goBack())],
    ['Reload', page => page.reload()]
  ]
  const saved = (page, text) => page.waitForFunction(part => JSON.stringify(history.state).includes(part), text)

  test.each(RETURNS)('%s keeps a search that has just been typed', async (_, leaveAndReturn) => {
    const page = await open(example)
    await page.getByRole('searchbox').pressSequentially('softmax')
    await leaveAndReturn(page)
    expect([await page.getByRole('searchbox').inputValue(), await verdicts(page)]).toEqual(['softmax', ['✕hang']])
  })

  test.each(RETURNS)('%s keeps the filters after a link within the page', async (_, leaveAndReturn) => {
    const page = await open(example)
    await searchFor(page, 'linux')
    await page.getByRole('checkbox', { name: 'hang' }).check()
    await page.getByRole('link', { name: 'Timeline' }).click()
    // The link makes a new entry in the browser's history, and the page saves its place there a moment later.
    await page.waitForFunction(() => location.hash !== '' && history.state !== null)
    await leaveAndReturn(page)
    expect(await page.getByRole('searchbox').inputValue()).toBe('linux')
    expect(await page.locator('input:checked').evaluateAll(boxes => boxes.map(box => box.value))).toEqual(['hang'])
    expect(await verdicts(page)).toEqual(['✕hang'])
  })

  test.each(RETURNS)('%s comes back to a row far down a long list, still open', async (_, leaveAndReturn) => {
    const page = await open(await pageOfReport(Array.from({ length: 300 }, (_, n) => [`case_${n}`, 'too cold'])))
    await expand(page.locator('.subjects'))
    await page.getByRole('button', { name: /^Show 100 more/ }).click()
    const row = await expand(page.locator('.subject').nth(90))
    await saved(page, 'Suite.case_')
    const [name, { y }] = [await row.locator('> summary').textContent(), await row.boundingBox()]
    await leaveAndReturn(page)
    await page.waitForFunction(top => {
      const open = document.querySelector('.subject[open]')
      return open && Math.abs(open.getBoundingClientRect().y - top) < 2
    }, y)
    expect([await texts(page, '.subject[open] > summary'), await page.locator('.subject').count()]).toEqual([
      [name],
      125
    ])
  })
})

describe('a test that is not the first of its finding', () => {
  const tests = ['Door.Opens', 'Kiln.Heats'].map(name => ({ name, ms: 900 }))
  const failing = (name, error, line) => ({ fail: { [name]: `the error ${error} is above 0.07` }, line })
  const door = () => ran(tests, failing('Door.Opens', 0.125, 31))
  const kiln = () => ran(tests, failing('Kiln.Heats', 0.875, 64))
  const flaking = age => ({ [A]: age % 2 ? [door(), ran(tests)] : [ran(tests)], [B]: [ran(tests)] })
  let file, logOfKiln
  beforeAll(async () => {
    const world = { run: run({ [A]: [door()], [B]: [kiln(), ran(tests)] }), base: history(5, flaking) }
    logOfKiln = new RegExp(`/job/${world.run.jobs.find(({ record }) => record.name === B).record.id}$`)
    file = await pageOfWorld(world)
  })

  test.each(['kiln.heats', '0.875', '.cpp:64'])('is found by %s, with its own state, text and log', async words => {
    const page = await open(file)
    const card = page.locator('.finding')
    expect([await texts(card, 'h3'), await texts(card, '.verdict')]).toEqual([
      ['Door.Opens and 1 other test'],
      [expect.not.stringContaining('passes now')]
    ])
    await searchFor(page, words)
    await expandAll(page)
    expect(await texts(card, 'h3')).toEqual(['Kiln.Heats'])
    expect(await card.locator('.verdict').textContent()).toContain('passes now')
    expect(await card.locator('> .cause').textContent()).toContain('0.875')
    expect(await card.locator('> .evidence').textContent()).toContain('.cpp:64')
    expect(await card.getByRole('link', { name: 'Open the log' }).first().getAttribute('href')).toMatch(logOfKiln)
    expect(await card.textContent()).not.toMatch(/Door|0\.125|\.cpp:31|Re-run the failed|It failed \d of 5 runs/)
  })

  test('does not make the first test a new flake', async () => {
    const page = await open(file)
    await searchFor(page, 'Kiln.Heats')
    expect(await verdicts(page)).toEqual(['!flaky (new)'])
    await searchFor(page, 'Door.Opens')
    expect(await verdicts(page)).toEqual([expect.stringMatching(/flaky$/)])
  })

  test('has its own text and log in the list of failures', async () => {
    const page = await open(file)
    await expandAll(page)
    const row = page.locator('.subject', { hasText: 'Kiln.Heats' })
    expect(await row.textContent()).toMatch(/0\.875[^]*\.cpp:64/)
    expect(await row.getByRole('link', { name: 'Open the log' }).getAttribute('href')).toMatch(logOfKiln)
  })

  test("links to its own ticket, and not to the first test's", async () => {
    const tracked = { issues: [] }
    await tend(days(1, 6, flaking), tracked)
    const page = await open(
      await pageOfWorld({ ...tracked, run: run({ [A]: [door(), ran(tests)], [B]: [kiln(), ran(tests)] }) })
    )
    const tickets = () => page.getByRole('link', { name: 'Open its ticket' }).count()
    expect(await tickets()).toBe(1)
    await searchFor(page, 'Kiln.Heats')
    expect(await tickets()).toBe(0)
  })
})

test('a finding of several slow hosts names each, and a search shows the one that was asked for', async () => {
  const list = cases(30, 14)
  const slowOn = n => [on(strix(n), suite(list, { pace: 6 })), on(strix(20 + n), suite(list))]
  const healthy = () => ({ [A]: [on(strix(30), suite(list))], [B]: [on(strix(31), suite(list))] })
  const page = await open(
    await pageOfWorld({ run: run({ [A]: slowOn(4), [B]: slowOn(5) }), base: history(2, healthy) })
  )
  expect(await verdicts(page)).toEqual(['✓slow-runner'])
  expect(await page.locator('.finding').innerText()).toMatch(/halo-4 took[^]*Also slow: windows-strix-halo-5\./)
  await searchFor(page, 'halo-5')
  expect(await page.locator('.finding').innerText()).toMatch(/^(?![^]*halo-4)[^]*halo-5 took/)
})

test('a suspect commit is found by its title or hash, with the line that settles it beside it', async () => {
  const list = cases(6)
  const world = {
    run: run({ [A]: [ran(list, fails(list[2].name))] }, { base: true }),
    base: history(2, () => ({ [A]: [ran(list)] }))
  }
  const commits = [
    { sha: world.base[0].sha, title: 'Earlier work' },
    { sha: shaOf('culprit'), title: 'Fuse two kernels', files: ['test/gtest/ops.cpp'] },
    { sha: world.run.sha, title: 'Fix a typo', files: ['README.md'] }
  ]
  const file = await pageOfWorld({ ...world, run: { ...world.run, event: 'push' }, commits: { [REPO]: commits } })
  const page = await open(
    edited(file, ({ findings }) => findings.push({ ...findings[0], suspectCommits: [] })),
    { ...PHONE, ...CLIPBOARD }
  )
  for (const words of ['fuse two', shaOf('culprit')]) {
    await searchFor(page, words)
    expect(await page.locator('#findings [role=status]').textContent()).toBe('1 of 2 findings')
  }
  const bisect = await expand(page.locator('.finding > ul + .bisect'))
  expect(await copyFrom(page, bisect)).toMatch(/^flake-triage bisect --good \w+ --bad \w+ --test /)
  expect(await overflow(page)).toBe(0)
})

describe('a finding of several tests', () => {
  const ids = ['test_glaze[a b]', 'test_glaze[a  b]', 'test_glaze[a   b]']
  const report = () =>
    folder({
      'results.xml': `<testsuite name="pytest">${ids.map(id => `<testcase classname="kiln" name="${id}"><failure message="too cold"/></testcase>`).join('')}</testsuite>`
    })

  test('gives each test its command, with the spaces of its name', async () => {
    const page = await open(await pageOf([report()]), CLIPBOARD)
    await expandAll(page)
    for (const [index, id] of ids.entries()) {
      const row = page.locator('.subject').nth(index)
      expect(await row.locator('summary').innerText()).toBe(`kiln.py::${id}`)
      expect(await row.locator('.copy pre').innerText()).toContain(`kiln.py::${id}'`)
      expect(await copyFrom(page, row)).toContain(`kiln.py::${id}'`)
    }
  })

  test('copies the command of the test that was searched for', async () => {
    const list = cases(12)
    const world = { run: run({ [A]: [ran(list, fails(list[2].name, list[7].name))] }) }
    const page = await open(await pageOfWorld(world), CLIPBOARD)
    const [first] = await texts(page, '.finding .name')
    const other = [list[2].name, list[7].name].find(name => name !== first)
    await searchFor(page, other)
    expect(await texts(page, '.finding .name')).toEqual([other])
    const command = await copyFrom(page, page.locator('.finding'))
    expect([command.includes(other), command.includes(first)]).toEqual([true, false])
  })
})

describe('a flake with a past', () => {
  const list = cases(12)
  const { name } = list[3]
  const flaked = () => [on(navi(1), suite(list, fails(name))), on(navi(2), suite(list))]
  const base = () => history(5, age => ({ [A]: age === 1 ? flaked() : [on(navi(2), suite(list))] }))

  test('shows its trend and interval', async () => {
    const page = await open(await pageOfWorld({ run: run({ [A]: flaked() }), base: base() }))
    const trends = page.locator('#on-the-base-branch')
    const marks = await trends.locator('.trend span').evaluateAll(all => all.map(mark => mark.className))
    expect(marks).toEqual(['passed', 'passed', 'passed', 'failed', 'passed'])
    expect(await trends.getByRole('img').getAttribute('aria-label')).toContain('failed in run 4')
    expect(await trends.textContent()).toContain('1 of 5 (3.6 to 62.4%)')
    const finding = await expand(page.locator('.evidence'))
    expect(await finding.locator('ul').textContent()).toContain('It failed 1 of 5 runs on the base')
  })

  test('says when a trend leaves out older runs', async () => {
    const file = edited(example, ({ findings }) => (findings[0].past.trend = Array(250).fill(false)))
    const trends = (await open(file)).locator('#on-the-base-branch')
    expect(await texts(trends, 'td:has(.trend)')).toEqual(['the last 100 of 250 runs', '', ''])
  })

  test('shows GPU faults by host only where there are any', async () => {
    const file = await pageOfWorld({ run: run({ [A]: flaked() }), base: base() }, () => ['history', REPO])
    const faulty = edited(
      file,
      ({ hosts }) => (hosts[0].gpuFaults = { failures: 3, executions: 4, low: 0.3, high: 0.95 })
    )
    const cells = async path => texts(await open(path), 'td[data-title="GPU faults or hangs"]')
    expect(await cells(file)).toEqual([])
    expect((await cells(faulty))[0]).toBe('3 of 4 (30 to 95%)')
  })

  test('offers the quarantine of the test that a search shows', async () => {
    const tests = ['Door.Opens', 'Kiln.Heats'].map(test => ({ name: test, ms: 900 }))
    const attempts = [ran(tests, fails('Door.Opens', 'Kiln.Heats')), ran(tests)]
    const page = await open(await pageOfWorld({ run: run({ [A]: attempts }) }))
    await searchFor(page, 'Kiln.Heats')
    await page.locator('.finding h3', { hasText: 'Kiln.Heats' }).waitFor()
    const shown = await (await expand(page.locator('.finding > .quarantine'))).textContent()
    expect([shown.includes('test: "Kiln.Heats"'), shown.includes('Door.Opens')]).toEqual([true, false])
  })

  test('names the jobs of each known issue', async () => {
    const entry = lane => `  - { test: "${name}", lane: "${lane}", ticket: T-1, expiry: 2999-01-01 }`
    const config = ['known-issues:', entry('*gfx94X*'), entry('*gfx1151*')].join('\n')
    const args = ['history', REPO, '--config', join(folder({ 'c.yml': config }), 'c.yml')]
    const file = await pageOfWorld({ run: run({ [A]: flaked() }), base: base() }, () => args)
    const rows = await texts(await open(file), '#known-issues-and-quarantines tbody th')
    expect(rows.sort()).toEqual([`${name} in *gfx1151*T-1`, `${name} in *gfx94X*T-1`])
  })

  test('is ranked on the history page, which fits a phone', async () => {
    const world = { run: run({ [A]: flaked() }), base: base() }
    const page = await open(await pageOfWorld(world, () => ['history', REPO]), PHONE)
    const row = page.locator('#flakiest-tests tbody tr').first()
    expect(await row.textContent()).toContain(name)
    expect(await row.textContent()).toContain('1 of 6 (')
    expect(await row.locator('.trend .flaked').count()).toBe(1)
    expect(await pixels(page, 'host-speed', 'calm')).toBeGreaterThan(50)
    expect(await overflow(page)).toBe(0)
  })
})

describe('little to show', () => {
  test('a green run has no findings to filter, and a timeline', async () => {
    reseed(3)
    const page = await open(await pageOfWorld({ run: bump({ size: 8 }).green() }))
    expect(await page.locator('h1').textContent()).toContain('Passed')
    expect(await page.locator('#findings').textContent()).toContain('No failure')
    expect(await page.getByRole('searchbox').count()).toBe(0)
    expect(await pixels(page, 'timeline', 'good')).toBeGreaterThan(500)
  })

  test('local files with no times have no empty charts', async () => {
    const page = await open(await pageOfReport([['adds', 'wrong sum'], ['subtracts']]))
    expect(await texts(page, 'h2')).toEqual(['Look at these'])
    await expandAll(page)
    expect(await page.locator('main').textContent()).not.toMatch(/undefined|NaN|null|1970/)
    expect(await page.locator('a').count()).toBe(0)
  })

  test('what could not be read is listed', async () => {
    const page = await open(await pageOf([folder({ 'cut.xml': junit([['adds'], ['subtracts']]).slice(0, -30) })]))
    expect(await page.locator('#could-not-be-read').textContent()).toContain('cut.xml')
  })
})

describe('text from outside', () => {
  const MARKUP = `</script><!--<script>alert(1)</script><img src=x onerror=alert(2)>"'&lt;</title></noscript>$&`
  const foreign = page => page.locator('img, main script, [onerror], a:not([href^="#"], [href^="http"])').count()

  test('stays text in test names and messages', async () => {
    const name = `${MARKUP}${'Long'.repeat(40)}`
    const page = await open(await pageOfReport([[name, `[x](javascript:alert(3)) ${MARKUP}\u202e`]]), PHONE)
    await expandAll(page)
    expect(await page.locator('.finding .name').textContent()).toContain(name)
    expect(await page.locator('pre').first().textContent()).toContain(`[x](javascript:alert(3)) ${MARKUP}`)
    expect(await page.locator('main').textContent()).not.toContain('\u202e')
    expect([await foreign(page), await page.locator('script').count(), await overflow(page)]).toEqual([0, 2, 0])
  })

  test('stays text in jobs and hosts, and no script becomes a link', async () => {
    const list = cases(12)
    const where = host(`<img/src=x/onerror=alert(4)>`)
    const testAttempts = [on(where, suite(list, fails(list[0].name))), on(where, suite(list))]
    const saved = join(folder(), 'run')
    await pageOfWorld({ run: run({ [MARKUP]: testAttempts }) }, github => [
      github.workflowRun.html_url,
      '--save',
      saved
    ])
    const manifest = readFileSync(join(saved, 'run.json'), 'utf8')
    const tampered = manifest.replaceAll('http://gh.localhost', 'javascript:alert(5)//')
    expect(tampered).not.toBe(manifest)
    writeFileSync(join(saved, 'run.json'), tampered)

    const page = await open(await pageOf([saved]), PHONE)
    await expandAll(page)
    expect(await page.locator('.evidence figcaption').textContent()).toBe(MARKUP)
    expect(await page.locator('.grid tbody th').textContent()).toBe(where.name)
    expect([await foreign(page), await overflow(page)]).toEqual([0, 0])
  })

  test('could not become markup even through a slip in the script', async () => {
    const page = await open(example)
    const policy = await page.locator('meta[http-equiv=Content-Security-Policy]').getAttribute('content')
    expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-[^ ]+'; style-src 'sha256-[^ ]+';/)
    const reported = page.waitForEvent('console')
    await expect(page.evaluate(() => (document.body.innerHTML = '<b>bold</b>'))).rejects.toThrow(/TrustedHTML/)
    await reported
    expect(opened.at(-1).problems.splice(0)).toEqual([expect.stringContaining('TrustedHTML')])
  })
})

describe('a large run', () => {
  // A fingerprint masks numbers, so distinct causes need distinct words.
  const word = n => [...String(n).padStart(4, '0')].map(digit => 'ghjkmnpqrs'[digit]).join('')
  const many = messageOf => pageOfReport(Array.from({ length: 2000 }, (_, n) => [`case_${word(n)}`, messageOf(n)]))

  test('finds one of 2,000 failures with one cause', async () => {
    const page = await open(await many(() => 'the device is wrong'))
    const finding = await expand(page.locator('.subjects'))
    expect(await finding.locator('.subject').count()).toBe(25)
    await finding.getByRole('button', { name: 'Show 100 more of 1,975' }).click()
    expect(await finding.locator('.subject').count()).toBe(125)

    await searchFor(page, `case_${word(1999)}`)
    expect(await texts(page, '.finding h3')).toEqual([`Suite.case_${word(1999)}`])
    expect(await finding.locator('> summary').textContent()).toBe('1 of 2,000 failures with this cause')
  })

  test('finds one of 2,000 findings', async () => {
    const page = await open(await many(n => `the ${word(n)} part is wrong`))
    expect(await page.getByRole('button', { name: 'Show 100 more of 1,975' }).count()).toBe(1)
    await page.getByRole('button', { name: /^Show 100 more/ }).press('Enter')
    expect(await page.locator('.finding').count()).toBe(125)
    expect(await page.locator('.finding:nth-child(26):focus').count()).toBe(1)
    await searchFor(page, word(1234))
    expect(await texts(page, '.finding .name')).toEqual([`Suite.case_${word(1234)}`])
  })

  test('keeps to 10,000 failures of a shared cause, and says so', async () => {
    const rows = Array.from({ length: 12_000 }, (_, n) => [`case_${n}`, n === 0 ? 'a lone cause' : 'a shared cause'])
    const page = await open(await pageOfReport(rows))
    expect(await page.locator('#findings').textContent()).toMatch(/searches 10,001 of 12,000 failures/)
    expect(await texts(page, '.finding h3')).toEqual([expect.stringMatching(/and 11,998 other tests$/), 'Suite.case_0'])
  })

  test('searches every message, and says when it has no room for the output', async () => {
    const output = n =>
      Array.from({ length: 30 }, (_, line) => `step ${line} of case ${n} has ${'gone well '.repeat(5)}`).join('\n')
    const rows = Array.from(
      { length: 2000 },
      (_, n) =>
        `<testcase classname="Suite" name="case_${n}"><failure message="off by 0.${n}77">${output(n)}</failure></testcase>`
    )
    const page = await open(
      await pageOf([folder({ 'results.xml': `<testsuite name="s">${rows.join('')}</testsuite>` })])
    )
    expect(await page.locator('#findings').textContent()).toMatch(
      /For [\d,]+ failures, the page has the message and not/
    )
    await searchFor(page, '0.199977')
    expect(await texts(page, '.finding h3')).toEqual(['Suite.case_1999'])
    expect(await (await expand(page.locator('.evidence'))).textContent()).toContain('no room for it')
  })

  test('pages through 1,100 executions, the hang first', async () => {
    const list = cases(6)
    const jobs = Array.from({ length: 1098 }, (_, n) => [shard(1, 'gfx94X', 'Linux', `lib${word(n)}`), [ran(list)]])
    const hung = [ran(list, { hang: list[1].name }), ran(list, { hang: list[1].name })]
    const page = await open(await pageOfWorld({ run: run({ ...Object.fromEntries(jobs), [B]: hung }) }), PHONE)
    const timeline = page.locator('#timeline')
    expect(await timeline.getByRole('img').getAttribute('aria-label')).toContain('1,100 job runs, with 2 hangs')
    expect(await pixels(page, 'timeline', 'hang')).toBeGreaterThan(500)
    await timeline.getByRole('button', { name: 'Next' }).click()
    expect(await timeline.getByRole('status').textContent()).toBe('16 to 30 of 1,099 jobs')
    await page.reload()
    expect(await timeline.getByRole('status').textContent()).toBe('16 to 30 of 1,099 jobs')
    expect(await pixels(page, 'timeline', 'hang')).toBe(0)
    await timeline.getByRole('searchbox').fill('no such job')
    expect(await timeline.getByRole('status').textContent()).toBe('None of 1,099 jobs')
    await timeline.getByRole('searchbox').fill('miopen')
    expect(await pixels(page, 'timeline', 'hang')).toBeGreaterThan(500)
    expect(await overflow(page)).toBe(0)
  })
})

describe('the bundle', () => {
  const dist = dirname(CLI)
  const read = path => readFileSync(join(dist, path), 'utf8')

  test('keeps the chart library off the start-up path', () => {
    const scripts = readdirSync(dist, { recursive: true }).filter(name => name.endsWith('.js'))
    const holders = scripts.filter(file => read(file).includes('Chart.js'))
    expect(holders).toEqual(['page.js'])
    const copy = folder()
    cpSync(dist, copy, { recursive: true, filter: path => basename(path) !== 'page.js' })
    expect(String(execFileSync(process.execPath, [join(copy, 'cli.js'), EXAMPLE]))).toMatch(/^Blocking/)
  })

  test("keeps the test tools' readers out of the page's script", () => {
    const [, script] = /<script>([^]*)<\/script>/.exec(readFileSync(example, 'utf8'))
    expect(script).toContain('Chart.js')
    expect(script).not.toMatch(/gtest|pytest|ctest/i)
  })

  test('credits what it inlines', () => {
    expect(read('licenses.txt')).toContain('chart.js (MIT)')
    expect(read('licenses.txt')).toContain('@kurkle/color (MIT)')
  })
})
