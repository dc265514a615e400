/** Maven's level, after a time and a thread if its logger is set to show them. A browser's copy spells it `Error:`. */
export const LEVEL = String.raw`(?:[\d:.,]+ )?(?:\[(?:main|(?:Builder)?Thread[ \d-]{0,9}|mvn-builder[\w.-]{0,80})\] )?(?:\[(?:INFO|ERROR|WARN(?:ING)?)\]|Error: |Warning: ) ?`
/** Versions before 2.20 print no level. */
export const line = (rest: string): RegExp => new RegExp(`^(?:${LEVEL})?${rest}`)
export const TOTALS = line(String.raw`Tests run: (\d+)(, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?)$`)

/** Surefire spells a test as `method(Class)`, as `Class.method` or as a bare method, by its version and provider. */
export function nameOf(printed: string, testClass: string): string {
  const [, method, owner] = /^(.+)\(((?:[\w$]+\.)+[A-Z][\w$]*|[A-Z]\w*(?:Test|IT)\w*)\)$/.exec(printed) ?? []
  if (method && owner) return method.startsWith(`${owner}.`) ? method : `${owner}.${method}`
  if (printed === '' || printed === testClass) return testClass
  const isQualified = /^(?:[a-z][\w$]*\.)+[A-Z]/.test(printed) || printed.startsWith(`${testClass}.`)
  return isQualified || !testClass ? printed : `${testClass}.${printed}`
}
