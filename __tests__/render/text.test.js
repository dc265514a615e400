import { execFileSync } from 'node:child_process'
import { marked } from 'marked'
import { parse } from 'yaml'
import { annotationsOf } from '../../src/render/annotations.ts'
import { renderJson } from '../../src/render/json.ts'
import { BRIEF_BYTES, renderSummary, SUMMARY_BYTES } from '../../src/render/markdown/summary.ts'
import { quarantineOffers } from '../../src/judge/advice/quarantine.ts'
import { reproduceCommands } from '../../src/judge/advice/reproduce.ts'
import { painter } from '../../src/render/terminal-text.ts'
import { renderTerminal } from '../../src/render/terminal.ts'
import { A, ran } from '../support/scenes.js'
import { cases, failing, host, on, reseed, run, text } from '../support/simulate.js'
import { triage } from '../support/triage.js'

const HOSTILE = [
  '</code></summary></details><img src=x>',
  '` <img src=x> ``` <img src=x>',
  'a | <img src=x> \\| <img src=x>',
  '[link](http://evil.example) ![i](http://evil.example) www.evil.example @someone',
  '\n::error::injected\n ::stop-commands::x ##[error]injected',
  '\u001b]0;title\u0007\u001b[2J\u009b2J\u202e',
  "'; echo injected; '$(echo injected)`echo injected`",
  '"\n- injected: true\n# '
]
const xmlText = value => value.replace(/[^\w ]/gu, char => `&#${char.codePointAt(0)};`)

/** A flake and a failed step, with the text in each name and message. */
function reportWith(hostile) {
  const upload = body => ({
    name: `junit ${hostile}`,
    files: {
      'a.xml': `<testsuite name="pytest"><testcase classname="kiln" name="test[${xmlText(hostile)}]">${body}</testcase></testsuite>`,
      [`${hostile}.xml`]: ''
    }
  })
  const failure = `<failure>a failing kiln ${xmlText(hostile)}</failure>`
  const jobs = {
    [`test ${hostile}`]: [
      on(host(hostile), failing(''), { upload: upload(failure) }),
      on(host('b'), text(''), { upload: upload('') })
    ],
    [`lint ${hostile}`]: [on(host(hostile), null, { steps: [[hostile, 'make', failing(`error ${hostile}`)]] })]
  }
  return triage({ run: run(jobs) })
}

describe.each(HOSTILE)('%j', hostile => {
  let report, flake
  beforeAll(async () => {
    report = await reportWith(hostile)
    flake = report.findings.find(({ verdict }) => verdict === 'flaky')
  })

  test('makes no markup, link or mention in the summary', () => {
    const html = marked.parse(renderSummary(report, { maxBytes: SUMMARY_BYTES }))
    const outsideCode = html.replace(/<code[^>]*>[^<]*<\/code>/g, '')
    expect(html).toContain('kiln.py::test[')
    expect(outsideCode).not.toMatch(/<img|<a |evil|@someone|injected/)
    expect(html.match(/<details>/g).length).toBe(html.match(/<\/details>/g).length)
  })

  test('makes no workflow command or terminal escape', () => {
    const annotations = annotationsOf(report, () => undefined).flatMap(({ title, message }) => [title, message])
    for (const output of [renderTerminal(report, painter(false)), renderJson(report), ...annotations])
      expect(output).not.toMatch(/^\s*::|##\[|[^\P{Cc}\n\t]/mu)
    expect(JSON.parse(renderJson(report))).toEqual(report)
  })

  test('stays one word in a command and one value in YAML, or gets neither', () => {
    // A name that cannot be shown as it is would select another test.
    if (/\p{Cc}/u.test(hostile))
      return expect([reproduceCommands(flake), quarantineOffers(flake, report)]).toEqual([[], []])
    const [deselect, entry] = quarantineOffers(flake, report)
    for (const words of [reproduceCommands(flake)[0], deselect.text]) {
      const printed = execFileSync('sh', ['-c', `printf '%s\\n' ${words}`], { encoding: 'utf8' })
      expect(printed).toMatch(/^(?:pytest|--deselect)\nkiln\.py::test\[.*\]\n$/)
    }
    expect(parse(entry.text)['known-issues'].map(Object.keys)).toEqual([
      ['test', 'lane', 'failures', 'ticket', 'expiry']
    ])
  })
})

test("a log's reproduce command is offered only if it is the known script with plain words", () => {
  const offered = reproduce => reproduceCommands({ verdict: 'regression', subjects: [], reproduce })
  const script = 'python build_tools/github_actions/reproduce_test_failure.py --run-id 1'
  expect(offered(`${script} --test-script "python runner.py"`)).toEqual([`${script} --test-script 'python runner.py'`])
  expect(offered(`${script}; echo injected`)).toEqual([])
  expect(offered(`${script} --test-script "a | sh"`)).toEqual([])
})

test('a summary of thousands of findings keeps to its size, worst first', async () => {
  reseed(1)
  const tests = cases(3000)
  const word = n => n.toString(26).replace(/\d/g, digit => 'qrstuvwxyz'[digit])
  const fail = Object.fromEntries(
    tests.map(({ name }, n) => [name, `cause ${word(n)}\n${'é'.repeat(450)}\n`.repeat(12)])
  )
  const report = await triage({ run: run({ [A]: [ran(tests, { fail })] }) })
  expect(report.findings).toHaveLength(3000)
  for (const maxBytes of [BRIEF_BYTES, SUMMARY_BYTES]) {
    const summary = renderSummary(report, { maxBytes })
    expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(maxBytes)
    expect(summary).toContain('And 2,975 more findings.')
  }
})
