import { anyOf } from '../../../text/any-of.ts'
import { detach } from '../../console/lines.ts'
import { countsIn } from '../patterns/counts.ts'
import { afterRun, durationOf, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { TestRun } from '../patterns/test-run.ts'

const RESULT = /^ {2}(Passed|Failed|Skipped|X|√|!) (.+?)(?: \[((?:< )?\d[\d. msh]*)\])?$/
/** Microsoft.Testing.Platform's form. */
const PLATFORM_RESULT = /^(passed|failed|failed \(\w+\)|skipped) ([\w.+]+(?: ?\(.*\))?) \((\d[\d msh]*ms)\)$/
const ASSEMBLY_SUMMARY = /^(Passed|Failed|Skipped)! +- (Failed: .*?)(?: - (\S.*))?$/
const DETAILS =
  /^(?! {2}(?:Passed|Failed|Skipped|X|√|!) \S|(?:Passed|Failed|Skipped)(?:! | {2,}\S)|\[xUnit\.net |Test [Rr]un |Total tests: |Results File: |Attachments:|The active test run|NUnit Adapter )/
const COUNT_LINE = /^ {2,9}[A-Za-z][a-z ]{1,20}: \d+$/
const COUNT_WORDS = {
  passed: 'Passed|succeeded',
  failed: '[Ff]ailed',
  skipped: '[Ss]kipped',
  total: '[Tt]otal',
  neutral: 'retried'
}

/** Keeps the message and the stack, which come before the test's own output. */
function tidy(lines: string[]): string[] {
  const output = lines.findIndex(line =>
    /^\s*(?:Standard (?:Output|Error)|Debug Trace|TestContext Messages)/i.test(line)
  )
  return output < 0 ? lines : lines.slice(0, output)
}

function rules(run: TestRun): LineRule[] {
  let abortReason = ''
  let idleMs: number | undefined

  function result(word: string, name: string, time: string, details: RegExp): void {
    if (/^(?:passed|√)/i.test(word)) run.pass(name, durationOf(time))
    else if (/^(?:skipped|!)/i.test(word)) run.skip(name)
    else run.detail(run.fail(name, 'failure', durationOf(time)), details)
  }

  /** Assemblies run side by side, so one may pass between the failures of another. */
  function assemblySummary(word: string, counts: string, assembly: string): void {
    const isOther = word !== 'Failed' && run.active && run.results.failures.length > 0
    const target = isOther ? new TestRun(run.harness, grammar, run.output) : run
    target.results.relabel(assembly)
    target.finish(countsIn(counts, COUNT_WORDS))
    if (isOther) target.close({ kind: undefined, stamp: run.stamp, elapsedMs: undefined })
  }

  function countLines(total: string, verdict: string): void {
    let counts = ''
    // The platform's other verdicts tell of an aborted run, or of too few tests.
    run.finish(
      total === 'Unknown' || /^(?!Passed!|Failed!|Zero tests ran|$)/.test(verdict) ? { stoppedEarly: true } : {}
    )
    if (Number(total) > 0) run.note({ announced: Number(total) })
    run.follower = text => {
      // The platform lists the assemblies between its verdict and its counts.
      if (!COUNT_LINE.test(text)) return counts === '' && /^(?: {2}\S.*\.(?:dll|exe) \(|$)/.test(text)
      run.resume()
      run.finish(countsIn((counts += `,${text}`), COUNT_WORDS))
      return true
    }
  }

  function crashedTests(): void {
    run.resume()
    run.finish({ stoppedEarly: true })
    run.follower = name => {
      if (!/^\S/.test(name) || name.startsWith('This test may')) return false
      run.amend(() => (run.fail(name, idleMs ? 'timeout' : 'crash', idleMs).reason = abortReason))
      return true
    }
  }

  return [
    on(
      RESULT,
      (word, name, time) => (time !== '' || (run.active && word === 'Skipped')) && result(word, name, time, DETAILS)
    ),
    on(PLATFORM_RESULT, (word, name, time) => result(word, name, time, /^ {2}/)),
    on(ASSEMBLY_SUMMARY, assemblySummary),
    on(/^Total tests: (\d+|Unknown)$|^Test run summary: (.*)/, countLines),
    on(/^\[xUnit\.net [\d:.]+\] +\S.* \[(?:FAIL|SKIP)\]$/),
    on(/^Test Run Failed\.$/),
    on(/^The active test run was aborted\. Reason: (.*)/, reason => {
      abortReason = detach(reason)
      return false
    }),
    on(/^Data collector 'Blame' message: .* inactivity time of (\d+ \w)/, time => {
      idleMs = durationOf(time)
    }),
    on(/^The tests? running when the crash occurred:/, crashedTests),
    on(/^Test Run (?:Aborted|Canceled)/, () => {
      run.note({ stoppedEarly: true, failedOtherwise: true })
      return false
    }),
    // A test whose set-up failed has no duration, and neither has any in old versions.
    on(/^(?: {2})?Error Message:$/, () => {
      const name = /^(?: {2})?(?:Failed|X) +(\S.*)/.exec(run.previousLine)?.[1]
      return name !== undefined && run.detail(run.fail(name), DETAILS)
    }),
    on(/^Total tests: \d+\. (Passed: .*)/, counts => run.finish(countsIn(counts.replaceAll('.', ','), COUNT_WORDS))),
    afterRun(
      /^(?: Total time: \d| {2}duration: \d|Test execution time: \d|Test Run Successful\.$|Results File: |Time Elapsed \d| {4}\d+ Warning\(s\)$| {4}0 Error\(s\)$)/
    ),
    afterRun(/^Attachments:$/, () => run.ignore(/^ {2}\S/))
  ]
}

export const grammar: Grammar = {
  opens: anyOf({ before: /^/ }, [
    [/ {2}(?:Passed|Failed|Skipped|X) \S.* \[[<\d][\d. msh]*\]$/, '  Failed Shop.CartTests.Sums [12 ms]'],
    [/(?:Passed|Failed|Skipped)! +- Failed: /, 'Failed!  - Failed:     1, Passed:     3'],
    [/(?:passed|failed) \S.* \(\d[\d. msh]*s\)$/, 'failed Sums (12ms)'],
    [/Total tests: \d+(?:$|\. )/, 'Total tests: 4'],
    [/(?: {2})?Error Message:$/, '  Error Message:'],
    [/Test run summary: /, 'Test run summary: Failed!'],
    [/\[xUnit\.net /, '[xUnit.net 00:00:00.41]   Starting:    Shop.Tests'],
    [/The (?:active test run|tests? running when)/, 'The active test run was aborted.'],
    [/Data collector 'Blame'/, "Data collector 'Blame' message: The inactivity time has elapsed."]
  ]),
  rules,
  setUp: /^\s*(?:OneTimeSetUp: |SetUp : |(?:Class |Assembly )?Initialization method \S+ threw )/,
  failures: {
    tidy,
    noise:
      /^\s*(?:(?:Error Message|Stack Trace):$|--- End of |at (?:System|Microsoft|Xunit|NUnit|InvokeStub_\w+)\.|Test method \S+ threw exception:$|from \S+\.dll )/,
    frame: /^\s*(?:\d+\) +)?at .{1,1000} in (.{1,400}):(?:line )?(\d+)$/,
    timeout: /^Test (?:execution timed out|exceeded Timeout|'.*' (?:exceeded execution timeout|timed out))/
  }
}
