import { countBefore, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const DETAILS = /^(?!-{30}$|Summarizing \d+ Failure|Ran \d+ of )/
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
  const said = lines.slice(reason < 0 ? lines.indexOf('') + 1 : reason)
  // Gomega spreads `Expected x to equal y` over several lines.
  const end = said.findIndex(line => /^\s*(?:In \[|\S+\.go:\d+$)/.test(line))
  if (end > 1 && end < 8 && /Expected$/.test(said[0] ?? ''))
    said.splice(
      0,
      end,
      said
        .slice(0, end)
        .join(' ')
        .replace(/(?<=\S) +/g, ' ')
    )
  return said.map(line => line.replace(REASON, '  ').replace(/^\s*In \[[^\]]+\] at: (\S+) @ .*/, '  $1'))
}

function rules(run: TestRun): LineRule[] {
  /** Version 1 spreads a name over several lines, so its details wait for the closing list, which has the same order. */
  let unnamed: string[][] = []

  return [
    on(/^Running Suite: (.*?)(?: - \S+)?$/, suite => run.begin(suite)),
    on(/^Random Seed: (\d+)/, seed => run.note({ seed: Number(seed) })),
    on(/^(?:•|(\[\w+Suite\])) \[(FAILED|PANICKED|TIMEDOUT)\] \[([\d.]+) seconds\]$/, (node, word, seconds) => {
      run.follower = title => {
        const kind = node ? 'not-started' : word === 'TIMEDOUT' ? 'timeout' : 'failure'
        run.detail(run.fail(node || nameOf(title), kind, Number(seconds) * 1000), DETAILS)
        return true
      }
    }),
    on(/^•(?: Failure|! Panic|\.\.\. Timeout).* \[[\d.]+ seconds\]$/, () => {
      const lines: string[] = []
      unnamed.push(lines)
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
    on(/^(?:SUCCESS|FAIL)! (?:- .* )?-- (\d+ Passed .*)/, counts => {
      const [passed, failed, skipped] = ['Passed', 'Failed', 'Pending|Skipped'].map(word => countBefore(word, counts))
      run.finish({ passed, failed, skipped })
      unnamed = []
    })
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?:Running Suite: |•!? (?:\[(?:FAILED|PANICKED|TIMEDOUT)\]|Failure|Panic)|Summarizing \d+ Failure|(?:SUCCESS|FAIL)! -)/,
  rules,
  failures: { tidy, frame: /^\s*(\S{1,400}\.go):(\d+)(?: \+0x[\da-f]+)?$/ }
}
