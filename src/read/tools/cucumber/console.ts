import { detach } from '../../console/lines.ts'
import { countsIn } from '../patterns/counts.ts'
import { afterRun, countBefore, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const FEATURE_FRAME = /^\s*(\S{1,400}\.feature):\d+:in /
/** What stands above an error: a step with its definition, a heading, or the end of the error before. */
const ABOVE_ERROR = / # \S+:\d+$|^\(::\) |\.feature:\d+:in /
const LONGEST_ERROR = 100

function rules(run: TestRun): LineRule[] {
  const { tail } = run.output
  /** Ruby's errors, which come in the order of the list of failing scenarios. */
  let errors: { file: string; lines: string[] }[] = []
  let heading = ''

  function endError(file: string): void {
    if (FEATURE_FRAME.test(run.previousLine)) return
    const above = tail.since(Math.max(0, tail.count - LONGEST_ERROR)).slice(0, -1)
    const lines = above.slice(above.findLastIndex(line => ABOVE_ERROR.test(line)) + 1)
    errors.push({ file: detach(file), lines: lines.map(detach) })
  }

  function listedFailure(file: string, title: string): boolean {
    if (heading !== 'Failing Scenarios') return false
    const failure = run.fail(`${file}: ${title}`)
    const at = errors.findIndex(error => error.file === file)
    failure.details++
    failure.lines.push(...(at < 0 ? [] : (errors.splice(at, 1)[0]?.lines ?? [])))
    return true
  }

  function summary(counts: string): void {
    run.finish(
      countsIn(counts, { passed: 'passed|flaky', failed: 'failed|ambiguous', skipped: 'skipped|pending|undefined' })
    )
    // These fail a strict run, and the log does not show whether it was one.
    if (run.latest?.failures.length && countBefore('pending|undefined', counts) > 0) run.errorOutsideTests()
    errors = []
    heading = ''
  }

  return [
    on(FEATURE_FRAME, endError),
    on(/^(Fail(?:ing Scenarios|ures)|(?:Flaky|Undefined|Pending) Scenarios|Warnings):$/, text => {
      heading = text
      return text.endsWith('Scenarios')
    }),
    on(/^cucumber (?:-p \S+ )*(\S+\.feature):\d+ # Scenario(?: Outline)?: (.*)/, listedFailure),
    on(/^\d+\) Scenario: (.*?)(?: \(attempt \d+\))? # (\S+\.feature):\d+$/, (title, file) => {
      // JavaScript lists the attempts that it retried under `Warnings`.
      if (heading === 'Warnings') return false
      return run.detail(run.fail(`${file}: ${title}`), /^ {3}/)
    }),
    on(/^\d+ scenarios? \((\d+ [a-z]+(?:, \d+ [a-z]+)*)\)$/, summary),
    on(/^\d+ steps? \(\d/),
    afterRun(/^(?:\d+m[\d.]+s(?: \(executing .*\))?|Randomized with seed \d+)$/)
  ]
}

/** JavaScript lists a scenario's steps, with the error under the one that failed. */
function errorFirst(lines: string[]): string[] {
  const failed = lines.findIndex(line => /^ {3}[✖×?] /.test(line))
  const error = lines.slice(failed + 1).filter(line => failed < 0 || line.startsWith('    '))
  return [...error, ...lines.slice(failed, failed + 1)]
}

export const grammar: Grammar = {
  opens: /^(?: {0,12}\w[\w/.-]*\.feature:\d+:in |Failing Scenarios:$|Warnings:$|\d+\) Scenario: |\d+ scenarios? \(\d)/,
  rules,
  failures: {
    tidy: errorFirst,
    frame: /^\s*(?:at (?:[^(]{1,300} \()?)?([^\s()]{1,400}?\.\w+):(\d+)(?::in .*|:\d+\)?)$/
  }
}
