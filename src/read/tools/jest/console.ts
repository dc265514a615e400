import { anyOf } from '../../../text/any-of.ts'
import { detach } from '../../console/lines.ts'
import { countsIn } from '../patterns/counts.ts'
import { afterRun, countBefore, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import { joinTitles, TITLE_SEPARATOR } from '../patterns/outline.ts'
import type { TestRun } from '../patterns/test-run.ts'
import { readTestList } from './test-list.ts'

const FILE = /^ ?(PASS|FAIL) {1,3}([^\s>][^>]{0,400}?\.(?:[cm]?[jt]sx?|coffee|vue|svelte))(?: \([^()]*\))?$/
const INDENTED = /^(?: {4}|$)/
const LOAD_FAILURE = 'Test suite failed to run'

/** A name is `file › suite › title`, or just the file if that failed to load. */
const titlesOf = (name: string): string => {
  const end = name.indexOf(TITLE_SEPARATOR)
  return end < 0 ? name : name.slice(end + TITLE_SEPARATOR.length)
}

export const keyOf = (name: string): string => joinTitles(titlesOf(name))

function rules(run: TestRun): LineRule[] {
  let file = ''
  /** Whether the details that follow are failures which have not been read yet. */
  let failing = true
  let repeating = false
  let failedFiles = new Set<string>()
  let retries: { title: string; lines: string[] }[] = []
  let retriedTitle = ''

  function enterFile(word: string, path: string): void {
    if (!run.active) {
      failedFiles = new Set()
      repeating = false
    }
    file = detach(
      path
        .replace(/ {2,}/, ' ')
        .replace(/(^| )\.\//, '$1')
        .replaceAll('\\', '/')
    )
    failing = word === 'FAIL' && !(repeating && failedFiles.has(file))
    if (word === 'FAIL') failedFiles.add(file)
    const group = run.results.enter(file)
    if (repeating) return
    // A file that passes without a list of its tests has at least one.
    group.unnamed = { passed: Number(word === 'PASS'), uncounted: true }
    for (const { title, lines } of retries) {
      run.fail(file + TITLE_SEPARATOR + title).lines = lines
      run.results.retry(file + TITLE_SEPARATOR + title)
    }
    retries = []
    readTestList(run, file)
  }

  function details(title: string): void {
    if (!failing) return run.ignore(INDENTED)
    const name = title === LOAD_FAILURE ? file || title : file + TITLE_SEPARATOR + title
    run.detail(run.fail(name, title === LOAD_FAILURE ? 'not-started' : 'failure'), INDENTED)
    // A title may have further lines, as that of a snapshot of code does. A blank line ends it.
    const readDetails = run.follower
    run.follower = text => !INDENTED.test(text) || ((run.follower = readDetails)?.(text) ?? false)
  }

  return [
    on(FILE, enterFile),
    on(/^(?:##\[group\]|::group::)Errors thrown in (.+)/, path => enterFile('FAIL', path)),
    on(/^ {2}(?:● Console|console\.(?:log|error|warn|info|debug)(?: \S+:\d+)?)$/, () => run.ignore(INDENTED)),
    // In band, a test that calls `process.exit` ends Jest, which then prints no summary.
    on(/^ {2}● {2}process\.exit called with /, () => {
      if (!run.latest) run.begin()
      return false
    }),
    on(/^ {2}● (\S.*)/, title => (run.active || title.includes(TITLE_SEPARATOR)) && details(title)),
    on(/^ LOGGING RETRY ERRORS {2}(.*)/, title => {
      retriedTitle = detach(title)
    }),
    on(/^ RETRY \d+$/, () => {
      const lines: string[] = []
      retries.push({ title: retriedTitle, lines })
      run.collect(lines, INDENTED)
    }),
    on(/^Summary of all failing tests$/, () => {
      run.ensureBegun()
      repeating = true
    }),
    inRun(/^ › \d+ snapshots? failed/),
    inRun(/^(?:Jest: .*(?:threshold|[Cc]overage)|Failed to collect coverage from )/, () => run.errorOutsideTests()),
    on(/^Test Suites: (.*?)(?:(\d+) of )?(\d+) total$/, (counts, ran, total) => {
      const unseenFile = countBefore('failed', counts) > (run.active ? failedFiles.size : 0)
      const stoppedEarly = ran !== '' && Number(ran) + countBefore('skipped', counts) < Number(total)
      Object.assign(run.results.summary, { stoppedEarly: stoppedEarly || unseenFile, failedOtherwise: unseenFile })
    }),
    inRun(/^Tests: +(.*\d+ total)$/, counts => {
      run.finish(countsIn(counts, { passed: 'passed', failed: 'failed', skipped: 'skipped|todo', total: 'total' }))
      file = ''
      failing = true
    }),
    on(/^(?:Snapshots: +\d|Time: +[\d.]+ ?m?s)/),
    afterRun(
      /^(?:Seed: +-?\d+$|Test results written to: |Force exiting Jest: |Jest did not exit one second |'?This usually means that there are asynchronous)/
    ),
    on(/^Ran all test suites(?:.* (with tests matching .*))?/, filter => run.note({ filter }))
  ]
}

export const grammar: Grammar = {
  opens: anyOf({ before: /^/ }, [
    [/ ?(?:PASS|FAIL) {1,3}[^\s>][^>]{0,400}\.(?:[cm]?[jt]sx?|coffee|vue|svelte)(?: \(|$)/, 'FAIL src/cart.test.js'],
    [/ {2}(?:● ? \S|console\.\w+$)/, '  ● cart › sums prices'],
    [/ LOGGING RETRY/, ' LOGGING RETRY ERRORS  cart sums prices'],
    [/Test Suites: /, 'Test Suites: 1 failed, 1 total'],
    [/Summary of all failing tests/, 'Summary of all failing tests'],
    [/(?:##\[group\]|::group::)Errors thrown in /, '::group::Errors thrown in src/cart.test.js']
  ]),
  rules,
  keyOf,
  failures: {
    ...JAVASCRIPT,
    timeout: /^(?:thrown: "Exceeded timeout of|(?:: )?Timeout - Async callback was not invoked)/
  }
}
