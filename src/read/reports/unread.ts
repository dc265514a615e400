import { anyOf } from '../../text/any-of.ts'
import { Unreadable } from '../../text/errors.ts'
import type { ReportText } from './format.ts'
import { isWholeJson } from './json-shape.ts'

/** Test results in a format that is not read. Passing over them quietly could hide a failure. */
export class UnreadResults extends Unreadable {
  /** `mayHoldFailures` is false only if the text is of a kind whose failures can be seen, and shows none. */
  constructor(
    format: string,
    readonly mayHoldFailures: boolean
  ) {
    super(`its format (${format}) is not read; have the tool write JUnit XML or CTRF`)
  }
}

/** The roots of CppUnit, Boost.Test, doctest, Qt Test, Robot Framework, CUnit, C++test, MbUnit and Open Test Reporting. */
const RESULT_ROOTS =
  /^(?:TestRun|TestLog|TestResults?|doctest|TestCase|robot|CUNIT_TEST_RUN_REPORT|ResultsSession|report-result|\w+:(?:events|execution))$/

/** An element or attribute that gives a test's result, in XML of any other kind. */
const XML_RESULT =
  /<(?:\w+:)?(?:test-?case\s|failure[\s>]|failed-?tests?[\s>])|<[\w:-]{0,30}(?:test|case|spec|scenario)[\w-]{0,30}\s[^<>]{0,2000}?\b(?:status|result|outcome|verdict)=["'](?:pass|fail)/i

/** JSON holds test results if it has a field that names tests and one that gives results. */
const JSON_TESTS =
  /"(?:\w{0,30}tests?(?:results?|_?(?:cases?|suites?|name))?|specs|suites|examples|fullName|nodeid|steps|elements)"\s*:/i
const JSON_RESULT =
  /"(?:status|outcome|result|state|action)"\s*:\s*"(?:pass|success|ok|skip|expected|completed)|"(?:num)?(?:failed(?:Tests)?|failures|failure_count)"\s*:\s*[\d[]/i
// prettier-ignore
const JSON_FAILURE = anyOf({ flags: 'i' }, [
  [/"(?:status|outcome|result|state|action|code|event)"\s*:\s*"(?:fail|broken|error|unexpected|timed_?out)/, '"status": "failed"'],
  [/"(?:num)?(?:failed(?:Tests|TestSuites)?|failures|failure_count|unexpected)"\s*:\s*(?:[1-9]|\[\s*[^\]\s])/, '"numFailedTests": 2']
])

/** Throws if text that no format recognizes holds test results all the same, or is damaged and may have held some. */
export function refuseUnreadResults({ text, root }: ReportText): void {
  if (root === undefined) {
    if (!isWholeJson(text)) throw new Unreadable('its JSON cannot be read: it is cut short or damaged')
    if (!JSON_TESTS.test(text)) return
    const showsFailure = JSON_FAILURE.test(text)
    if (showsFailure || JSON_RESULT.test(text)) throw new UnreadResults('JSON other than CTRF', showsFailure)
  } else if (RESULT_ROOTS.test(root) || (!/^(?:html|svg|xsl:\w+)$/i.test(root) && XML_RESULT.test(text))) {
    throw new UnreadResults(root, true)
  }
}
