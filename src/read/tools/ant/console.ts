import { detach } from '../../console/lines.ts'
import { afterRun, countAfter, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVA, JAVA_SET_UP } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

const TASK = / *\[junit(?:launcher)?\] ?/
/** The lines have no task name when a script prints the result files afterwards. */
const line = (rest: string): RegExp => new RegExp(`^(?:${TASK.source})?${rest}`)
const NEXT = line(String.raw`(?:Test(?:case|suite)?: |Tests run: |Running [\w.$]+$|Test \S+ FAILED|-{13} )`)
const STACK = /^(?:\s+(?:at |\.\.\. )|Caused by: |[\w.$]+(?:Exception|Error)\b)/

const inDetails = (text: string): boolean => !NEXT.test(text) && (TASK.exec(text)?.index === 0 || STACK.test(text))

/** A class is one run. Its counts come before or after its tests, by the formatter. */
function rules(run: TestRun): LineRule[] {
  let testClass = ''
  /** The plain formatter names a test, and says only on the next line if it failed. */
  let undecided = ''

  function passUndecided(): void {
    if (undecided) run.amend(() => run.pass(undecided))
    undecided = ''
  }

  function fail(name: string, message = ''): void {
    undecided = ''
    run.amend(() => {
      const failure = run.fail(name)
      if (message) failure.lines.push(detach(message))
      run.detail(failure, inDetails)
    })
  }

  function enterClass(name: string): void {
    passUndecided()
    if (run.active && name === testClass) return
    run.running.clear()
    run.begin((testClass = detach(name)))
    run.start(testClass)
  }

  run.onClose = passUndecided

  return [
    on(line(String.raw`(?:Testsuite|Testcase): ((?:[\w$]+\.)+[\w$]+)$`), enterClass),
    on(new RegExp(String.raw`^${TASK.source}Running ([\w.$]+)$`), enterClass),
    on(line(String.raw`Tests run: (\d+), (Failures: \d+, (?:Errors|Aborted): .*)`), (total, counts) => {
      if (!testClass) return false
      const [failed = 0, skipped = 0] = ['Failures|Errors', 'Skipped|Aborted'].map(word => countAfter(word, counts))
      run.resume()
      return run.finish({ passed: Number(total) - failed - skipped, failed, skipped })
    }),
    on(line(String.raw`Testcase: (.+)\(([\w.$]+)\):\s+(?:FAILED|Caused an ERROR)$`), (method, owner) =>
      fail(`${owner}.${method}`)
    ),
    on(line(String.raw`Testcase: (.+) took [\d.,]+ sec$`), method => {
      passUndecided()
      undecided = detach(`${testClass}.${method}`)
    }),
    on(line(String.raw`\t(?:FAILED|Caused an ERROR)$`), () => undecided !== '' && fail(undecided)),
    on(line(String.raw`\s*SKIPPED\b`), () => {
      undecided = ''
    }),
    on(line(String.raw`Test: (.+) took .* FAILED(?:: (.*))?$`), (method, message) =>
      fail(`${testClass}.${method}`, message)
    ),
    on(line(String.raw`Test (\S+) FAILED(?: \((crashed|timeout)\))?$`), (name, how) => {
      passUndecided()
      if (name !== testClass) return false
      // With no formatter on the console, only the class is named.
      if (how || run.latest?.failures.length === 0)
        run.amend(() => (run.fail(name, how === 'timeout' ? how : how ? 'crash' : 'failure').reason = how || undefined))
      return true
    }),
    afterRun(/^(?: *\[junit(?:launcher)?\]|BUILD SUCCESSFUL|Total time: \d.*)$/),
    // The line after it says why the build failed.
    afterRun(/^BUILD FAILED$/, () => run.latest?.failures.length !== 0)
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?: *\[junit(?:launcher)?\] (?:Test(?:suite|case|s run)?:? |Running )|Test(?:suite|case): [a-z]\w*\.[\w.$]+$|Test: .* took .* FAILED)/,
  rules,
  setUp: JAVA_SET_UP,
  failures: { ...JAVA, tidy: lines => lines.map(text => text.replace(/^ *\[junit(?:launcher)?\] ?/, '')) }
}
