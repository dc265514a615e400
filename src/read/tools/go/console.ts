import { anyOf } from '../../../text/any-of.ts'
import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import type { LinesPattern, Shortcut } from '../../console/shortcut.ts'
import { inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'
import { failures } from './failures.ts'
import { gotestsumRules } from './gotestsum.ts'
import { PACKAGE_LINE, PackageRun } from './package-run.ts'

/** What Go prints on SIGQUIT: the stack of each goroutine, and the registers. */
const QUIT_DUMP = /^(?:$|\t|PC=0x|goroutine \d|created by |\.\.\.|\S+\(.*\)$|\w+ +0x[\da-f]+$)/
const COMPILER_ERROR = /^(?:vet: )?\S+\.go:\d+|^\t/

const silentPass: LinesPattern = start =>
  String.raw`${start}=== RUN {3}(\S+)\n${start}--- PASS: \1 \(([\d.]{1,12})s\)\n`

const manySilentPasses: LinesPattern = start => `(?:${silentPass(start)}){1,200}`

/** `buildErrors` holds the compiler's lines by package. They come before the tests of any package. */
export function goRules(run: TestRun, tests: PackageRun, buildErrors: Map<string, string[]>): LineRule[] {
  let building: string[] | undefined

  run.onOtherLine = text => {
    // A compiler error is kept but not claimed. If no test follows it, the search for build errors must still find it.
    if (!building || !COMPILER_ERROR.test(text)) return tests.other(text)
    gather(building, text)
    return true
  }
  const passes: Shortcut = {
    pattern: silentPass,
    take: match => tests.result('', 'PASS', match[1] ?? '', match[2] ?? '')
  }
  const countedPasses: Shortcut = { pattern: manySilentPasses, skipped: ({ count }) => tests.countPasses(count / 2) }
  run.shortcut = () => {
    if (!run.isBetweenTests) return undefined
    return run.results.countsOnly ? countedPasses : passes
  }
  run.onClose = end => {
    if (run.active) tests.endTests(end)
  }

  function endPackage(word: string, name: string, note: string): boolean {
    building = undefined
    if (note.includes('[setup failed]')) {
      // This is mostly a failed download, which the search for outages must see.
      tests.sawPackageLine = true
      run.finish({ failed: 1, stoppedEarly: true })
      return false
    }
    const errors = note.includes('[build failed]')
      ? (buildErrors.get(name) ?? [...buildErrors.values()].flat())
      : undefined
    tests.end(word !== 'FAIL', name, note, errors)
    return true
  }

  return [
    on(/^=== (RUN|CONT|NAME|PAUSE) *(.*)/, (word, name) => {
      tests.current = name
      if (word === 'RUN' || word === 'CONT') run.start(name)
      else if (word === 'PAUSE') tests.pause(name)
    }),
    on(/^( *)--- (PASS|FAIL|SKIP): (.+) \((-?[\d.]+)(?:s| seconds)\)$/, (indent, word, name, seconds) =>
      tests.result(indent, word, name, seconds)
    ),
    on(/^( *)--- FAIL: (Benchmark\S*)$/, (indent, name) => tests.result(indent, 'FAIL', name, '')),
    inRun(/^( {4}.*|\t.*)/, text => tests.indented(text)),
    on(
      /^(ok|FAIL)(?: {0,2}\t| {2,})(\S+)(?:\s+(?:[\d.]+s|\(cached\))(.*)| (\[\w+ failed\]))$/,
      (word, name, note, failed) => endPackage(word, name, note || failed)
    ),
    // The stack dump that follows is ignored. The line itself is not claimed, since any Go program may print it.
    on(/^SIGQUIT: quit$/, () => {
      run.ignore(QUIT_DUMP)
      return false
    }),
    on(/^((?:panic|fatal error): .*)/, text => {
      tests.beginPanic(text)
      // Outside a run, any Go program may have printed it.
      return run.follower !== undefined
    }),
    on(/^# (\S+)(?: \[\S+\])?$/, name => {
      buildErrors.set(detach(name.replace(/_test$/, '')), (building = []))
      return false
    }),
    on(/^WARNING: DATA RACE$/, () => tests.beginRace()),
    inRun(/^(?:PASS|FAIL)$/, () => tests.verdict()),
    // A test's output may lack its last newline.
    inRun(/^.+--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)$/, (word, name, seconds) =>
      tests.result('', word, name, seconds)
    ),
    // Go ends with one more `FAIL` if any package has failed.
    on(/^FAIL$/, () => PACKAGE_LINE.test(run.previousLine)),
    on(/^\? {3}\t|^-test\.shuffle \d/, () => run.latest !== undefined),
    on(/^\s+\S+\s+coverage: [\d.]+% of statements|^testing: warning: no tests to run$/),
    on(/^coverage: (?:[\d.]+% of statements|\[no statements\])/, () => /^(?:PASS|FAIL)$/.test(run.previousLine)),
    on(/^PASS$/, () => run.previousLine.startsWith('testing: warning: ')),
    // `go run` prints this line too.
    on(/^exit status 1$/, () => run.active || tests.awaitsPackageLine),
    ...gotestsumRules(run, tests)
  ]
}

export const grammar: Grammar = {
  opens: anyOf({ before: /^/ }, [
    [/=== (?:RUN|CONT|NAME|FAIL:|SKIP:) /, '=== RUN   TestCart'],
    [/ *--- (?:PASS|FAIL|SKIP): /, '--- FAIL: TestCart (0.00s)'],
    [/(?:ok|FAIL)(?: {0,2}\t| {2,})\S+\s+[\d([]/, 'ok  \texample.com/cart\t0.01s'],
    [/(?:panic|fatal error): /, 'panic: test timed out after 10m0s'],
    [/SIGQUIT: quit$/, 'SIGQUIT: quit'],
    [/WARNING: DATA RACE$/, 'WARNING: DATA RACE'],
    [/# [\w.-]+(?:\/\S+| \[\S+\.test\])/, '# example.com/cart'],
    [/DONE \d+ (?:tests?|runs)/, 'DONE 4 tests in 0.3s'],
    [/[✓✖] {2}[\w./-]+ \(/, '✓  cart (12ms)'],
    [/(?:PASS|FAIL) \S+\.Test/, 'PASS cart.TestSums (0.00s)'],
    [/FAIL$/, 'FAIL'],
    [/\? {3}\t\S+\t\[no test/, '?   \texample.com/docs\t[no test files]']
  ]),
  rules: run => goRules(run, new PackageRun(run), new Map()),
  failures
}
