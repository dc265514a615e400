import { countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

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

  return [
    on(/^(Failures|Pending):(?: \(Failures listed here.*)?$/, word => {
      section = word
      inExamples = false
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
      run.detail(run.fail(file || hook, 'not-started'), OUTSIDE_EXAMPLES)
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
      inExamples = false
    }),
    inRun(/^(\d+) examples?, (\d+ failures?.*)/, (total, counts) => {
      const [failed = 0, skipped = 0] = ['failure', 'pending'].map(word => countBefore(word, counts))
      const failedOtherwise = counts.includes('outside of examples')
      run.finish({ passed: Number(total) - failed - skipped, failed, skipped, failedOtherwise, seed, filter })
    }),
    on(/^Failed examples:$/, () => run.ignore(/^(?:rspec |$)/))
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?:Failures:$|Pending: \(Failures|Finished in .* \(files took |Randomized with seed \d|Run options: (?:in|ex)clude |An error occurred (?:while loading \S+\.rb|in an? `)| {2,}\S.* \(FAILED - \d+\)$)/,
  rules,
  failures: { tidy: reasonFirst, frame: /^\s*# (\S{1,400}?):(\d+)(?::in .*)?$/ }
}
