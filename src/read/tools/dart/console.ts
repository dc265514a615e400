import { detach } from '../../console/lines.ts'
import { countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** The time, and the tests that have passed, were skipped and have failed so far. */
const PROGRESS = String.raw`\d\d+:\d\d \+(\d+)(?: ~(\d+))?(?: -(\d+))?: `
const GROUP = String.raw`(?:##\[group\]|::group::)`
const IN_GROUP = /^(?!##\[(?:end)?group\]|::(?:end)?group::|[✅❎] )/
const BEFORE_PROGRESS = new RegExp(`^(?!${PROGRESS})`)
const FLUTTER_ERROR = /^══╡ EXCEPTION CAUGHT BY /

/** Paths are absolute under Flutter, and so differ from host to host. */
const nameOf = (printed: string): string =>
  printed.replaceAll('\\', '/').replace(/^(loading )?(?:[A-Z]:)?\/\S*?\/((?:integration_)?test\/)/, '$1$2')

function rules(run: TestRun): LineRule[] {
  /** Flutter prints a widget's error before the test's result. */
  let widgetError: string[] = []

  function fail(printed: string, block: RegExp): void {
    const name = nameOf(printed)
    const failure = run.fail(name, /^loading |\(setUpAll\)$/.test(name) ? 'not-started' : 'failure')
    // Each further error of a test repeats its name.
    failure.lines.push(...widgetError.splice(0))
    run.collect(failure.lines, block)
  }

  return [
    on(
      new RegExp(`^${PROGRESS}(?:All tests (?:passed!|skipped\\.)|All other tests passed!|Some tests failed\\.)$`),
      (passed, skipped, failed) =>
        run.finish({ passed: Number(passed), skipped: Number(skipped), failed: Number(failed) })
    ),
    on(new RegExp(String.raw`^${PROGRESS}(.+) \[E\]$`), (...groups) => fail(groups[3], BEFORE_PROGRESS)),
    on(new RegExp(`^${PROGRESS}`), () => run.ensureBegun()),
    inRun(FLUTTER_ERROR, () => run.collect((widgetError = []), BEFORE_PROGRESS)),
    on(new RegExp(String.raw`^${GROUP}❌ (.+) \(failed(?: after test completion)?\)$`), name =>
      fail(detach(name), IN_GROUP)
    ),
    inRun(new RegExp(`^${GROUP}?[✅❎] `)),
    on(/^(?:::error::|🎉 )?(\d+ tests? passed(?:, \d+ (?:failed|skipped))*)\.$/, counts => {
      if (!run.active && !run.command.match(/\b(?:dart|flutter)\b/)) return false
      const [passed, failed, skipped] = ['tests? passed', 'failed', 'skipped'].map(word => countBefore(word, counts))
      return run.finish({ passed, failed, skipped })
    })
  ]
}

export const grammar: Grammar = {
  opens: new RegExp(String.raw`^(?:${PROGRESS}|${GROUP}❌ .* \(failed|🎉 \d+ tests? passed)`),
  rules,
  setUp: /\(setUpAll\)$/,
  failures: {
    frame: /^\s*(?:#\d+ +\S.{0,300} \()?((?:file:|package:)?[^\s:]{1,400}\.dart)[ :](\d+):\d+(?:\)| .*)$/,
    noise:
      /^\s*(?:══|The following .* was thrown|When the exception was thrown|<asynchronous suspension>|(?:#\d+ .{0,300}\()?(?:package:(?:matcher|flutter|test|stack_trace)\w*|dart:))/,
    timeout: /^TimeoutException after .* Test timed out/
  }
}
