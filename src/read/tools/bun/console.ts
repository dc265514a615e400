import { detach } from '../../console/lines.ts'
import { durationOf, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'
import type { FailedTest } from '../patterns/groups.ts'

const MARK = String.raw`(\((?:pass|fail|skip|todo)\)|[✓✗»✎])`
const FILE = String.raw`(?:##\[group\]|::group::)?(\S{1,400}\.[cm]?[jt]sx?):$`
const COUNT = String.raw` *(\d+) (pass|fail|skip|todo|errors?|filtered out)$`
const BEFORE_RESULT = new RegExp(String.raw`^(?!${MARK} |${FILE}|${COUNT}|# Unhandled error|Ran \d+ tests? across)`)
const SOURCE = /^ *\d+ \|(?: |$)/

/** The last error that a test printed. On GitHub, an annotation repeats it after its stack. */
function lastError(lines: string[]): string[] {
  const error = lines
    .slice(lines.findLastIndex(line => SOURCE.test(line)) + 1)
    .filter(line => !/^ *\^$|^-+$/.test(line))
  const end = error.findIndex((line, at) => line === '' && /^\s+at /.test(error[at - 1] ?? ''))
  return (end < 0 ? error : error.slice(0, end)).map(line => line.replace(/^error: /, ''))
}

/** Bun prints a test's error above the line with its result. */
function rules(run: TestRun): LineRule[] {
  let file = ''
  let fileHasResults = false
  let error: string[] = []
  let lastFailure: FailedTest | undefined
  let repeating = false
  let counts: Record<string, number> = {}

  function result(mark: string, title: string, duration: string): void {
    if (repeating) return
    const name = file ? `${file} > ${title}` : title
    if (mark === '(pass)' || mark === '✓') run.pass(name, durationOf(duration))
    else if (mark !== '(fail)' && mark !== '✗') run.skip(name)
    else {
      lastFailure = run.fail(name, 'failure', durationOf(duration))
      lastFailure.details++
      lastFailure.lines.push(...error)
    }
    fileHasResults = true
    error = []
  }

  function summary(total: string): void {
    const { pass, fail, skip = 0, todo = 0 } = counts
    const filter = counts['filtered out'] ? `${counts['filtered out']} filtered out` : undefined
    // A run that bails out prints no counts.
    run.finish({ passed: pass, failed: fail, skipped: skip + todo, stoppedEarly: pass === undefined, filter })
    if (pass !== undefined) run.note({ announced: Number(total) })
    counts = {}
    repeating = false
  }

  return [
    on(/^bun test v\d/, () => {
      run.begin()
      repeating = false
      file = ''
    }),
    inRun(new RegExp(String.raw`^${MARK} (.+?)(?: \[([\d.]+m?s)\])?$`), result),
    inRun(new RegExp(`^${FILE}`), path => {
      run.results.enter((file = detach(path.replaceAll('\\', '/'))))
      fileHasResults = false
      error = []
    }),
    inRun(/^ {2}\^ (.*timed out.*)/, reason => repeating || lastFailure?.lines.unshift(detach(reason))),
    inRun(/^# Unhandled error between tests$/, () =>
      run.detail(run.fail(file || 'Unhandled error', fileHasResults ? 'failure' : 'not-started'), BEFORE_RESULT)
    ),
    inRun(/^( *\d+ \|(?: .*)?$|(?:error|\w*Error): .*)/, first =>
      run.collect((error = [detach(first)]), BEFORE_RESULT)
    ),
    inRun(/^\d+ tests? (?:failed|skipped|todo):$/, () => {
      repeating = true
    }),
    inRun(new RegExp(`^${COUNT}`), (count, word) => (counts[word] = Number(count))),
    inRun(/^Ran (\d+) tests? across \d/, summary),
    on(/^Bailed out after \d/)
  ]
}

export const grammar: Grammar = {
  opens: /^bun test v\d/,
  rules,
  failures: { ...JAVASCRIPT, tidy: lastError, timeout: /^(?:this test|a \S+ hook) timed out/ }
}
