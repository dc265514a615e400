export interface EmptyRunRow {
  pattern: RegExp
  example: string
}

/**
 * How a tool is told that it may run no test, or says that it was told so: an option that allows an empty run, or one
 * that picks only the tests which a change touches.
 */
// prettier-ignore
export const MAY_RUN_NO_TESTS: readonly EmptyRunRow[] = [
  { pattern: /--pass-?with-?no-?tests\b(?![= ]false)/i, example: 'npx jest --passWithNoTests' },
  { pattern: /^No test(?:s| files) found, exiting with code 0/m, example: 'No tests found, exiting with code 0' },
  { pattern: /--no-tests[= ](?:ignore|pass|warn)\b|\b(?:CTEST_NO_TESTS_ACTION|NEXTEST_NO_TESTS)(?:=|: )(?:ignore|pass|warn)\b/, example: 'ctest --no-tests=ignore' },
  { pattern: /--allow-(?:empty-runs|running-no-tests)\b/, example: 'lit --allow-empty-runs test' },
  { pattern: /--(?:suppress-no-test-exit-code|do-not-fail-on-empty-test-suite|ignore-exit-code 8)\b/, example: 'pytest --suppress-no-test-exit-code' },
  { pattern: /\bpytest\b[^]{0,500}?(?:-eq|-ne|[=!]=| =) "?5\b/, example: 'pytest -m gpu || [ $? -eq 5 ]' },
  { pattern: /failIfNo(?:Specified)?Tests=false\b/, example: 'mvn test -DfailIfNoTests=false' },
  { pattern: /--(?:onlyChanged|only-changed|changedSince|findRelatedTests|testmon)\b|\bvitest\b.{0,200} --changed\b/, example: 'jest --changedSince=origin/main' },
  { pattern: /\bnx affected\b|\bturbo\b.{0,200} --affected\b|\blerna\b.{0,200} --since\b/, example: 'npx nx affected -t test' }
]

/** `text` is a step's script and variables, or its last lines. */
export const allowsNoTests = (text: string): boolean => MAY_RUN_NO_TESTS.some(({ pattern }) => pattern.test(text))
