import { on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVA, JAVA_SET_UP } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** A build tool that starts the launcher may put its task's name before each line. */
const TASK = String.raw`(?: *\[(?:junit|java|exec)\] ?)?`
const line = (rest: string): RegExp => new RegExp(`^${TASK}${rest}`)
const TEST = line(String.raw` {2}(?:JUnit \w+|TestNG|Spock|Cucumber):(.+)`)
const END = line('Test run finished after ')
const PREFIX = line('')

/** Stack frames lack their `at`. */
const tidy = (lines: string[]): string[] =>
  lines.map(text =>
    text
      .replace(PREFIX, '')
      .replace(/^ {4}=> /, '')
      .replace(/^ {7}(?=\S+\([^()]*\)$)/, '    at ')
  )

function rules(run: TestRun): LineRule[] {
  const counts = new Map<string, number>()
  const inDetails = (text: string): boolean => !TEST.test(text) && !END.test(text)
  return [
    on(TEST, path => run.detail(run.fail(path.replace(':', '.')), inDetails)),
    on(line(String.raw`Failures \(\d+\):$`)),
    on(END, () => run.ensureBegun()),
    on(line(String.raw`\[ +(\d+) ((?:tests|containers) \w+) +\]$`), (count, what) => {
      counts.set(what, Number(count))
      if (what !== 'tests failed') return
      const skipped = (counts.get('tests skipped') ?? 0) + (counts.get('tests aborted') ?? 0)
      const failed = Number(count) + (counts.get('containers failed') ?? 0)
      run.finish({ passed: counts.get('tests successful'), failed, skipped, announced: counts.get('tests found') })
    })
  ]
}

export const grammar: Grammar = {
  opens: line(String.raw`(?:Failures \(\d+\):$|Test run finished after \d)`),
  rules,
  setUp: JAVA_SET_UP,
  failures: { ...JAVA, tidy, noise: new RegExp(String.raw`${JAVA.noise?.source}|^\s*(?:\w+Source \[|\[\.\.\.\]$)`) }
}
