import { anyOf } from '../../../text/any-of.ts'
import { countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const DETAILS = /^(?!-{30}$|Summarizing \d+ Failure|Ran \d+ of )/
const MANY_SUITES = /\bginkgo\b.*(?: -r\b|\/\.\.\.)/
const REASON = /^\s*\[(?:FAILED|PANICKED|TIMEDOUT|INTERRUPTED)\] (?!in \[)/

/** The spec's description, without the node that failed and without labels. */
const nameOf = (printed: string): string =>
  printed
    .replace(/ ?\[(?:It|(?:Just)?(?:Before|After)(?:Each|All))\]/g, '')
    .replace(/(?<=\S) \[[^\]]*\]$/, '')
    .trim()

/** The reason follows the spec's timeline. In version 1 it follows the spec's places, after a blank line. */
function tidy(lines: string[]): string[] {
  const reason = lines.findLastIndex(line => REASON.test(line))
  const reasonLines = lines.slice(reason < 0 ? lines.indexOf('') + 1 : reason)
  // Gomega spreads `Expected x to equal y` over several lines.
  const end = reasonLines.findIndex(line => /^\s*(?:In \[|\S+\.go:\d+$)/.test(line))
  if (end > 1 && end < 8 && /Expected$/.test(reasonLines[0] ?? ''))
    reasonLines.splice(
      0,
      end,
      reasonLines
        .slice(0, end)
        .join(' ')
        .replace(/(?<=\S) +/g, ' ')
    )
  return reasonLines.map(line => line.replace(REASON, '  ').replace(/^\s*In \[[^\]]+\] at: (\S+) @ .*/, '  $1'))
}

function rules(run: TestRun): LineRule[] {
  /** Version 1 spreads a name over several lines, so its details wait for the closing list, which has the same order. */
  let unnamed: string[][] = []

  /** How many suites the `ginkgo` command has started, and how many specs the latest was going to run. */
  let suites = 0
  let planned = 0
  let passes = 0
  /** Version 1 says nothing of the suites that it leaves out, but lists the failed ones if it kept going. */
  let failedInVersion1 = false
  /** The short form of output, which `ginkgo` picks for several suites. */
  let isSuccinct = false

  function begin(suite: string, specs = 0): void {
    run.begin(suite)
    suites++
    planned = specs
    passes = 0
  }

  /** With several suites, one that passes prints only a mark for each spec, and then `SUCCESS!`. */
  function readMarks(text: string): boolean {
    if (!isSuccinct || !run.active) return false
    const [marks = '', ending] = text.split(/(?:^| )SUCCESS! (?=\d)/)
    // On Windows the mark is a plus.
    passes += /^[+SP ]+$/.test(marks) ? marks.split('+').length - 1 : marks.split('•').length - 1
    if (ending !== undefined) run.finish({ passed: Math.min(passes, planned) })
    return ending !== undefined
  }

  function finish(word: string, reason: string, counts: string): void {
    const [passed = 0, failed = 0, skipped] = ['Passed', 'Failed', 'Pending|Skipped'].map(word =>
      countBefore(word, counts)
    )
    const isFailed = word !== 'SUCCESS'
    // The specs that follow a failure in an ordered container are skipped, like those after an interrupt.
    if (isFailed && (passed + failed < planned || /Interrupted|Timeout/.test(reason))) run.note({ stoppedEarly: true })
    const failedOtherwise = isFailed && (reason !== '' || run.results.failures.length === 0)
    run.finish({ passed, failed, skipped, failedOtherwise })
    unnamed = []
  }

  return [
    on(/^Running Suite: (.*?)(?: - \S+)?$/, suite => begin(suite)),
    on(/^\[\d+\] (.+?) - (\d+)\/\d+ specs(?: - \d+ \w+)?(.*)/, (suite, specs, rest) => {
      begin(suite, Number(specs))
      isSuccinct = true
      readMarks(rest)
    }),
    inRun(/^Will run (\d+) of \d+ specs$/, specs => (planned = Number(specs))),
    on(/^Random Seed: (\d+)/, seed => run.note({ seed: Number(seed) })),
    on(/^(?:•|(\[\w+Suite\])) \[(FAILED|PANICKED|TIMEDOUT|ABORTED)\] \[([\d.]+) seconds\]$/, (node, word, seconds) => {
      run.follower = title => {
        const kind = node ? 'not-started' : word === 'TIMEDOUT' ? 'timeout' : 'failure'
        run.detail(run.fail(node || nameOf(title), kind, Number(seconds) * 1000), DETAILS)
        return true
      }
    }),
    on(/^•(?: Failure|! Panic|\.\.\. Timeout).* \[[\d.]+ seconds\]$/, () => {
      const lines: string[] = []
      unnamed.push(lines)
      failedInVersion1 = true
      run.collect(lines, DETAILS)
    }),
    on(/^Summarizing \d+ Failures?:$/, () => {
      const isComplete = run.results.failures.length > 0
      run.follower = text => {
        const title = /^ *\[(?:FAIL|PANICKED!|TIMEDOUT|INTERRUPTED|Fail|Panic!|Timeout\.\.\.)\] (.*)/.exec(text)?.[1]
        if (title && !isComplete) run.fail(nameOf(title)).lines = unnamed.shift() ?? []
        return title !== undefined || /^ *(?:\S+:\d+)?$/.test(text)
      }
    }),
    on(/^ {2}\[(?:FAILED|PANICKED)\] in \[/),
    on(/^(SUCCESS|FAIL)! (?:- (.*) )?-- (\d+ Passed .*|A BeforeSuite node failed.*)/, finish),
    on(/^Ginkgo ran (\d+) suites? in \S+$/, count => {
      // Version 2 also counts the suites that it left out after a failure.
      const leftSuitesOut =
        Number(count) > suites || (failedInVersion1 && (isSuccinct || MANY_SUITES.test(run.command)))
      if (leftSuitesOut && run.latest?.failures.length) run.note({ stoppedEarly: true })
      suites = 0
      failedInVersion1 = isSuccinct = false
    }),
    on(/^There were failures detected in the following suites:$/, () => {
      failedInVersion1 = false
      run.ignore(/^\s+\S+ \.\S*$/)
    }),
    on(/^Test Suite (?:Passed|Failed)$/),
    inRun(/^(.*(?:•|SUCCESS! \d).*|[+SP]+$)/, readMarks)
  ]
}

export const grammar: Grammar = {
  opens: anyOf({ before: /^/ }, [
    [/Running Suite: /, 'Running Suite: Cart Suite - /w/cart'],
    [/\[\d{1,20}\] .{1,200} - \d+\/\d+ specs/, '[1700000000] Cart Suite - 4/4 specs'],
    [/Ginkgo ran \d/, 'Ginkgo ran 2 suites in 1.2s'],
    [/There were failures detected in the f/, 'There were failures detected in the following suites:'],
    [/•!? (?:\[(?:FAILED|PANICKED|TIMEDOUT)\]|Failure|Panic)/, '• [FAILED] [0.001 seconds]'],
    [/Summarizing \d+ Failure/, 'Summarizing 1 Failure:'],
    [/(?:SUCCESS|FAIL)! -/, 'FAIL! -- 3 Passed | 1 Failed']
  ]),
  rules,
  failures: { tidy, frame: /^\s*(\S{1,400}\.go):(\d+)(?: \+0x[\da-f]+)?$/ }
}
