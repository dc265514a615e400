import { countsIn } from '../patterns/counts.ts'
import { afterRun, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'
import { endsAtFailure, lacksLastResult, wasInterrupted } from './progress.ts'

const DETAILS = /^(?: {3}|$)/
const OUTSIDE_EXAMPLES = /^(?!An error occurred |No examples found|Finished in |Failures:$|Run options|Randomized )/

/** RSpec quotes the failing code before it says what went wrong. */
function reasonFirst(lines: string[]): string[] {
  const isCode = (line: string): boolean => /^\s*Failure\/Error: \S/.test(line)
  const frames = lines.findIndex(line => /^\s*# \S+:\d+/.test(line))
  const [said, rest] = frames < 0 ? [lines, []] : [lines.slice(0, frames), lines.slice(frames)]
  const reason = said.filter(line => !isCode(line)).join('\n')
  // The class of an exception has a line to itself.
  return [...reason.replace(/^(\s*[\w:]+:)\n +/, '$1 ').split('\n'), ...said.filter(isCode), ...rest]
}

function rules(run: TestRun): LineRule[] {
  let section = ''
  /** Whether examples are running, whose titles the documentation format prints indented. */
  let inExamples = false
  let seed: number | undefined
  let filter: string | undefined

  /** What was printed while the examples ran. */
  let progress: string[] | undefined
  let progressFrom = 0

  function endExamples(): void {
    progress ??= run.output.tail.since(progressFrom).slice(0, -1)
    inExamples = false
  }

  function summary(examples: string, list: string): void {
    const words = {
      total: 'examples?',
      failed: 'failures?',
      skipped: 'pending',
      neutral: 'errors? occurred outside of examples'
    }
    const counts = countsIn(`${examples} examples, ${list}`, words)
    const stoppedEarly = lacksLastResult(progress ?? [], Number(examples))
    const passed = Math.max(0, counts.passed - Number(stoppedEarly))
    run.note({ endsAtFailure: endsAtFailure(progress ?? []) })
    run.finish({
      ...counts,
      passed,
      stoppedEarly: stoppedEarly || wasInterrupted(progress ?? []),
      failedOtherwise: list.includes('outside of examples'),
      seed,
      filter
    })
    progress = undefined
    progressFrom = run.output.tail.count
  }

  return [
    on(/^(Failures|Pending):(?: \(Failures listed here.*)?$/, word => {
      section = word
      endExamples()
    }),
    on(/^ {2}\d+\) (.+)/, name => {
      if (section === 'Failures') run.detail(run.fail(name.replace(/ FIXED$/, '')), DETAILS)
      else if (section === 'Pending') {
        run.skip(name)
        run.ignore(DETAILS)
      }
      return section !== ''
    }),
    on(/^An error occurred (?:while loading (\S+)|in an? (`.*` hook))\.$/, (file, hook) =>
      run.detail(run.failHook(file || hook, hook.startsWith('`after')), OUTSIDE_EXAMPLES)
    ),
    on(/^ +\S.* \((?:FAILED - \d+|PENDING: .*)\)$/, () => {
      run.ensureBegun()
      inExamples = true
    }),
    on(/^ {2}/, () => inExamples && run.ensureBegun()),
    // Jasmine prints a seed in the same words.
    on(/^Started$/, () => (inExamples = false)),
    on(/^Randomized with seed (\d+)$/, digits => {
      // The seed is printed again after the summary.
      inExamples = seed !== Number(digits) && run.latest === undefined
      seed = Number(digits)
    }),
    on(/^Run options: ((?:include|exclude) .*)/, options => {
      filter = options
    }),
    on(/^Finished in .* \(files took /, () => {
      run.ensureBegun()
      section = ''
      endExamples()
    }),
    inRun(/^(\d+) examples?, (\d+ failures?.*)/, summary),
    // The times of `--profile` come before the counts, and SimpleCov's report after them.
    on(/^Top \d+ slowest example/, () => run.ignore(/^ {2}/)),
    afterRun(
      /^(?:Coverage report generated for |(?:Line|Branch) Coverage: [\d.]+% \(|Stopped processing SimpleCov as a previous error)/
    ),
    on(/^Failed examples:$/, () => run.ignore(/^(?:rspec |$)/))
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?:Failures:$|Pending: \(Failures|Finished in .* \(files took |Randomized with seed \d|Run options: (?:in|ex)clude |An error occurred (?:while loading \S+\.rb|in an? `)| {2,}\S.* \(FAILED - \d+\)$)/,
  rules,
  setUp: /^`before\(:\w+\)` hook$/,
  failures: { tidy: reasonFirst, frame: /^\s*# (\S{1,400}?):(\d+)(?::in .*)?$/ }
}
