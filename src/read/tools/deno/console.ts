import { countsIn } from '../patterns/counts.ts'
import { countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import { Outline, TITLE_SEPARATOR } from '../patterns/outline.ts'
import type { TestRun } from '../patterns/test-run.ts'

const HEADING = /^(\S.*) => \S+:\d+:\d+$|^(\S+) \(uncaught error\)$/
const inDetails = (text: string): boolean => !HEADING.test(text) && text !== ' FAILURES'

/** Deno puts dots between the titles of a test and its steps. */
const joinSteps = (path: string): string => path.replaceAll(' ... ', TITLE_SEPARATOR)

function rules(run: TestRun): LineRule[] {
  let outline = new Outline()
  let part = ''

  function progress(indent: string, path: string, word: string, note: string): void {
    const title = joinSteps(path)
    const name = outline.nameOf(indent.length, title)
    // Only the innermost step is in flight.
    run.running.clear()
    if (word === '') {
      outline.add(indent.length, title)
      run.start(name)
    } else if (word === 'ok') run.pass(name)
    else if (word !== 'FAILED') run.skip(name)
    else if (!note.includes('due to')) run.fail(name)
  }

  function summary(word: string, counts: string): void {
    const words = { passed: 'passed', failed: 'failed', skipped: 'ignored', neutral: 'measured|filtered out' }
    const read = countsIn(counts.replace(/ \([^()]*\)/g, ''), words)
    const filtered = countBefore('filtered', counts)
    const filter = filtered ? `${filtered} filtered out` : undefined
    run.finish({ ...read, filter, failedOtherwise: word === 'FAILED' && read.failed === 0 })
    outline = new Outline()
    part = ''
  }

  return [
    on(/^running \d+ tests? from \S/, () => run.ensureBegun()),
    on(/^ (ERRORS|FAILURES)$/, heading => {
      if (!run.active) return false
      run.running.clear()
      return (part = heading)
    }),
    inRun(HEADING, (path, file) => {
      if (part === 'ERRORS') run.detail(run.fail(file || joinSteps(path), file ? 'not-started' : 'failure'), inDetails)
      return part !== ''
    }),
    // With --parallel, each line opens with its file.
    on(/^()\S+\.[cm]?[jt]sx? => (.+) \.\.\. (ok|FAILED|ignored) (\(.*\))$/, progress),
    inRun(/^( *)(\S.*) \.\.\.(?: (ok|FAILED|ignored) (\(.*\)))?$/, progress),
    inRun(/^-{7} (?:post-test )?output -{7}$/, () =>
      run.ignore(/^(?!.*-{5} (?:post-test )?output end|(?:ok|FAILED) \| \d)/)
    ),
    inRun(/^Uncaught error from \S+ FAILED$/),
    inRun(/^(ok|FAILED) \| (\d+ passed.*)/, summary),
    on(/^error: Test failed$/, () => (run.latest?.failures.length ?? 0) > 0)
  ]
}

export const grammar: Grammar = {
  opens: /^(?:running \d+ tests? from \S|[./]\S{1,400}\.[cm]?[jt]sx? => \S)/,
  rules,
  failures: {
    ...JAVASCRIPT,
    tidy: lines => lines.map(line => line.replace(/^error: /, '')),
    noise:
      /^\s+(?:\^|at .*(?:ext:|https:\/\/|jsr:).*)$|^This error was not caught from a test|^It most likely originated/
  }
}
