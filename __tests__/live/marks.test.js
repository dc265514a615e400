// How a triage reads the marks of `flake-triage run`, and what a forged mark can and cannot do.
import { Transcript } from '../../src/live/transcript.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { readMark } from '../../src/read/marks/mark.ts'
import { judge } from '../../src/judge/judge.ts'
import { localRun } from '../../src/collect/files/from-files.ts'
import { markLine, noteLine, stackLines } from '../../src/live/marks.ts'

const KNOWN = { ...DEFAULT_CONFIG, knownIssues: [{ test: 'Kiln.B', ticket: 'KILN-1', expiry: '2999-01-01' }] }

function triage(lines, exitCode, config = DEFAULT_CONFIG, script = './tests') {
  const transcript = new Transcript(script, config)
  for (const line of lines.flat(2)) transcript.read(typeof line === 'string' ? line : markLine(line), '')
  const { execution, gaps } = transcript.end(exitCode)
  const evidence = { run: localRun(), executions: [execution], base: [], baselineRuns: 0, gaps, skippedArtifacts: [] }
  return judge(evidence, config, '2030-01-01')
}

const verdicts = ({ findings }) => findings.map(({ verdict, subjects }) => `${verdict} ${subjects[0].test}`)
const announce = count => `[==========] Running ${count} tests from 1 test suite.`
const start = name => `[ RUN      ] Kiln.${name}`
const pass = name => [start(name), `[       OK ] Kiln.${name} (1 ms)`]
const fail = name => [start(name), 'kiln.cpp:9: Failure', 'the glaze cracked', `[  FAILED  ] Kiln.${name} (1 ms)`]
const program = (...results) => [
  announce(results.length),
  ...results.flat(),
  `[==========] ${results.length} tests from 1 test suite ran. (9 ms total)`
]
const part = (opening, lines, code = 0) => [opening, ...lines, { kind: 'ended', code }]

const HUNG = [announce(4), ...pass('A'), start('B')]
const stop = (left = 2) => [
  { kind: 'stalled', id: 1, test: 'Kiln.B', idleMs: 60_000 },
  ...stackLines(['process 7 (tests) is waiting:', '    #0 wait_for_fence token=0123456789abcdef']),
  { kind: 'stopped', id: 1 },
  { kind: 'interrupted', id: 1, tool: 'gtest', test: 'Kiln.B', left }
]
const resumed = (lines, code) => part({ kind: 'resuming', id: 1 }, lines, code)
const REST = program(pass('C'), pass('D'))

test('a stopped test is a hang with its stack, and the resumed tests count as run', () => {
  const report = triage([HUNG, stop(), resumed(REST)], 124)
  expect([verdicts(report), report.totals]).toEqual([['hang Kiln.B'], { passed: 3, failed: 1, skipped: 0 }])
  expect(report.findings[0].stack).toBe('process 7 (tests) is waiting:\n    #0 wait_for_fence token=***')
  expect(report.findings[0].nextStep).not.toContain('--stall')
  expect(triage([HUNG, stop(), resumed(REST)], 124, KNOWN).outcome).toBe('excused')
})

test.each([
  ['no resumed output', [stop()]],
  ['an empty resumed part', [stop(), resumed([])]],
  ['a claim that no test was left', [stop(0)]],
  ['a claim that fewer tests were left', [stop(1), resumed(program(pass('C')))]],
  ['fewer results than tests left', [stop(), resumed(program(pass('C')))]],
  ['results of tests that had run', [stop(), resumed(program(pass('A'), pass('C')))]],
  ['a resumed program that is cut short', [stop(), resumed([announce(2), ...pass('C')], 139)]],
  ['a resumed program that fails at exit', [stop(), resumed(REST, 1)]],
  ['a failure among the resumed tests', [stop(), resumed(program(pass('C'), fail('D')), 1)]],
  ['a script that ended there', [stop(), { kind: 'unfinished' }, resumed(REST)]],
  ['marks that run disowns', [stop(), resumed(REST), { kind: 'imitated' }]]
])('a known hang is not excused with %s', (_, rest) => {
  expect(triage([HUNG, ...rest], 124, KNOWN).outcome).toBe('blocking')
})

test("a resumed program does not stand for the script's next command", () => {
  expect(triage([HUNG, stop(), resumed(REST)], 124, KNOWN, './tests\n./more-tests').outcome).toBe('blocking')
})

test('a mark cannot move a crash to a known issue, or turn a failed assertion into a hang', () => {
  const crashed = [announce(2), ...pass('A'), start('C'), ...stop(0)]
  expect(verdicts(triage(crashed, 139, KNOWN))).toContain('unconfirmed Kiln.C')
  expect(verdicts(triage([program(fail('B')), stop(0)], 1))).toContain('unconfirmed Kiln.B')
})

test('a pass alone clears nothing, and with a second failure in order it is order-dependent', () => {
  const first = program(pass('A'), fail('B'))
  const alone = part({ kind: 'alone', test: 'Kiln.B' }, program(pass('B')))
  const again = (lines, code) => part({ kind: 'again' }, lines, code)
  expect(verdicts(triage([first, alone], 1))).toEqual(['unconfirmed Kiln.B'])
  expect(verdicts(triage([first, alone, again(first, 1)], 1))).toEqual(['order-dependent Kiln.B'])
  expect(verdicts(triage([first, alone, again(program(pass('A'), pass('B')))], 0))).toEqual(['flaky Kiln.B'])
})

test('a failure inside a part that claims to be a retry alone still counts', () => {
  const hidden = part({ kind: 'alone', test: 'Kiln.A' }, program(pass('A'), fail('C')))
  expect(verdicts(triage([hidden], 1))).toEqual(['unconfirmed Kiln.C'])
})

test('a hang that passes on a retry still blocks', () => {
  const again = part({ kind: 'again' }, program(...['A', 'B', 'C', 'D'].map(pass)))
  const report = triage([HUNG, stop(), resumed(REST), again], 124)
  expect([report.outcome, verdicts(report)]).toEqual(['blocking', ['hang Kiln.B']])
})

test('a stop that belongs to no test is a hang of the step', () => {
  const report = triage(['linking', { kind: 'stalled', id: 1, idleMs: 9000 }, stackLines(['#0 flock']), stop()[3]], 124)
  expect([verdicts(report), report.findings[0].stack]).toEqual([['hang null'], '#0 flock'])
})

test('names come back as they were written, and no line of a mark is a command for the runner', () => {
  const mark = { kind: 'stalled', test: 'é "a" ##[error]x\n::warning::y \\ \u001b[1m', idleMs: 5 }
  const lines = [markLine(mark), noteLine(mark.test), ...stackLines([mark.test])].join('\n')
  expect(readMark(markLine(mark))).toEqual(mark)
  // eslint-disable-next-line no-control-regex
  expect(lines).not.toMatch(/##\[|^::|\u001b/m)
  expect(readMark('[flake-triage] stalled test="\\x"')).toBeUndefined()
})

test('a hang without a stack suggests run, with a stall that is safe for the slowest test', () => {
  const transcript = new Transcript('./tests', DEFAULT_CONFIG)
  const lines = [announce(2), start('A'), '[       OK ] Kiln.A (420000 ms)', start('B')]
  const entry = [
    '    Start 1: kiln',
    ...lines.map(line => `1: ${line}`),
    '1/1 Test #1: kiln ....***Timeout 3600.00 sec'
  ]
  for (const line of entry) transcript.read(line, '')
  const executions = [transcript.end(8).execution]
  const evidence = { run: localRun(), executions, base: [], baselineRuns: 0, gaps: [], skippedArtifacts: [] }
  expect(judge(evidence, DEFAULT_CONFIG, '2030-01-01').findings[0].nextStep).toMatch(/run --stall 21m .* took 7 min/)
})
