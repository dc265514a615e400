import { countsIn } from '../patterns/counts.ts'
import { afterRun, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const DETAILS =
  /^(?!\d+\) [\w\\]+(?:::|$)|--$|(?:FAILURES|ERRORS|WARNINGS)!$|There (?:was|were) \d+ |Tests: \d|Generating code coverage)/

const COVERAGE = /^(?: +\d{4}-\d\d-\d\d | +(?:Summary|Classes|Methods|Paths|Branches|Lines):|\\?[A-Z]\w*\\[\w\\]+$|$)/
const FAILURES = /^(?:error|failure)s?$/
const COUNT_WORDS = {
  total: 'Tests',
  failed: 'Errors|Failures',
  skipped: 'Skipped|Incomplete',
  neutral: 'Risky|(?:PHPUnit )?(?:Warnings|Deprecations|Notices)'
}

/** A data set's values follow its number or label. The report leaves them out. */
const nameOf = (printed: string): string => printed.replace(/( with data set (?:#\d+|".*?")) \(.*/, '$1')

function rules(run: TestRun): LineRule[] {
  /** What the numbered entries under the latest heading are. */
  let list = ''
  /** TestDox prints a class once, above the sentences that it makes of its tests' names. */
  let testdoxClass = ''
  let repeating = false

  function testdoxResult(mark: string, sentence: string): void {
    const name = `${testdoxClass}: ${sentence.replace(/ +\[?[\d.]+ ms\]?$/, '')}`
    if (repeating) run.ignore(/^ +[│├┐┴]/)
    else if (mark === '✔') run.pass(name)
    else if (mark === '✘') run.detail(run.fail(name), /^ +[│├┐┴]/)
  }

  function summary(total: string, counts: string): void {
    run.finish(countsIn(`Tests: ${total}${counts}`, COUNT_WORDS))
    list = ''
    repeating = false
    testdoxClass = ''
  }

  return [
    on(/^PHPUnit \d\S* .*by Sebastian Bergmann/, () => run.begin()),
    inRun(/^[.FEWRSIDN]+ +\d+ \/ (\d+) \( *\d+%\)$/, total =>
      run.note({ announced: Number(total), stoppedEarly: false })
    ),
    // A last row of marks with no count means that the run stopped.
    inRun(/^[.FEWRSIDN]*[FEWR]$/, () => run.note({ stoppedEarly: true })),
    inRun(/^Random [Ss]eed: +(\d+)/, seed => run.note({ seed: Number(seed) })),
    on(/^There (?:was|were) \d+ (.*):$/, what => FAILURES.test((list = what))),
    on(/^\d+\) ([\w\\/.-]+(?:::.*)?)$/, printed => {
      // A setting that the log does not show may make a risky test or a warning fail the run.
      if (/^(?:risky|warning)/.test(list)) run.output.signs.noteError(`${list.replace(/s$/, '')}: ${printed}`)
      if (!FAILURES.test(list)) return false
      // With TestDox, version 10 prints each failure in both forms.
      if (testdoxClass) return run.ignore(DETAILS)
      return run.detail(run.fail(nameOf(printed), /::|\.phpt$/.test(printed) ? 'failure' : 'not-started'), DETAILS)
    }),
    inRun(/^ ([✔✘]) (.+)/, testdoxResult),
    inRun(/^[A-Z][\w ]* \(([A-Z][\w\\]+)\)$/, name => {
      testdoxClass = name
    }),
    inRun(/^Summary of non-successful tests:$/, () => {
      repeating = true
    }),
    inRun(/^(?:FAILURES|ERRORS)!$/),
    on(/^OK \((\d+) tests?, \d+ assertions?\)$/, summary),
    on(/^Tests: (\d+), Assertions: \d+(.*)\.$/, summary),
    afterRun(/^(?:Generating code coverage report in |Code Coverage Report(?: Summary)?:$)/, () => run.ignore(COVERAGE))
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?:PHPUnit \d|There (?:was|were) \d+ (?:error|failure)s?:$|Tests: \d+, Assertions: |OK \(\d+ tests?, \d+ assert)/,
  rules,
  setUp: /^Exception in \S+::setUpBeforeClass$/,
  keyOf: name => name.replace(/^[\w\\]+::/, owner => owner.replace(/\\|::/g, '.')),
  failures: {
    tidy: lines => lines.map(line => line.replace(/^ +[│├┐┴] ?/, '')),
    frame: /^((?:[A-Za-z]:)?[^\s:]{1,400}\.php):(\d+)$/,
    timeout: /^Execution aborted after \d+ second/
  }
}
