import { memoize } from '../../../model/collections.ts'
import { gather } from '../../console/in-flight.ts'
import { detach } from '../../console/lines.ts'
import { countsIn } from '../patterns/counts.ts'
import { afterRun, countBefore, durationOf, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import type { Results } from '../patterns/results.ts'
import type { TestRun } from '../patterns/test-run.ts'
import type { FailedTest } from '../patterns/groups.ts'

/** Captures the project, which stands between bars or on a coloured badge, and the file. */
const FILE = String.raw`(?:\|([^|]{1,80})\| +| (\S[^>]{0,80}?) {2,})?(\S{1,400}\.(?:[cm]?[jt]sx?|vue|svelte))`
const FILE_RESULT = new RegExp(String.raw`^ [✓❯↓×] ${FILE} +\((\d+)(?: tests?)?([^)]*)\)`)
const TEST_RESULT = new RegExp(`^ ([✓↓×]) ${FILE} > (.*)`)
const FAILURE = new RegExp(String.raw`^ FAIL {2}${FILE}(?: > (.*)| \[ .* \])$`)
const SUFFIX = /(?: (\d+ms))?(?: \((?:retry|repeat) x\d+\))?(?: \d+ MB heap used)?$/
const UNHANDLED = /^(?!⎯+$|This error originated in | Test Files {2})/
const DETAILS = /^(?!⎯| FAIL {2}| Test Files {2})/

/** Vitest marks the failing line of source with a caret below it. */
const markSource = (lines: string[]): string[] =>
  lines.map((line, index) => (/^\s+\| +\^/.test(lines[index + 1] ?? '') ? `> ${line.trim()}` : line))

const printedLinesOf = memoize(({ failures }: Results) => new Set(failures.flatMap(({ lines }) => lines)))

function rules(run: TestRun): LineRule[] {
  let inFailedSuites = false
  /** Failures with the same error are listed together above it. */
  let withSameError: FailedTest[] = []
  /** The short notices of failures, which are all that is known if the run never gets to its details. */
  let notices: { project: string; file: string; title: string; lines: string[] }[] = []

  function nameOf(project: string, file: string, title: string): string {
    const place = project ? `[${project}] ${file}` : file
    run.results.enter(place)
    return title ? `${place} > ${title}` : place
  }

  function fileResult(bars: string, badge: string, file: string, total: string, counts: string): void {
    const [failed, skipped] = [countBefore('failed', counts), countBefore('skipped|todo', counts)]
    const project = detach(bars || badge)
    const group = run.results.enter(nameOf(project, file, ''))
    // In a file with a failure, the other tests may not have run. Their passes are taken from the summary.
    group.unnamed = { passed: failed > 0 ? 0 : Number(total) - skipped, skipped }
    run.follower = text => {
      const [, mark, rest = ''] = /^ {3,}([✓❯↓×·□→]) (.*)/.exec(text) ?? []
      if (mark === '×') notices.push({ project, file, title: rest.replace(SUFFIX, ''), lines: [] })
      // Version 1 marks a failure with an arrow and repeats its file.
      if (mark === '❯' && rest.startsWith(`${file} > `))
        notices.push({ project, file, title: rest.slice(`${file} > `.length), lines: [] })
      if (mark === '→') notices.at(-1)?.lines.push(detach(rest))
      return mark !== undefined
    }
  }

  function testResult(mark: string, bars: string, badge: string, file: string, rest: string): void {
    const suffix = SUFFIX.exec(rest)
    const [project, title] = [bars || badge, rest.slice(0, suffix?.index)]
    const name = nameOf(project, file, title)
    if (mark === '✓') run.pass(name, durationOf(suffix?.[1] ?? ''))
    else if (mark === '↓') run.skip(name)
    else notices.push({ project, file, title, lines: [] })
  }

  function details(bars: string, badge: string, file: string, title: string): void {
    const failure = run.fail(nameOf(bars || badge, file, title), inFailedSuites || !title ? 'not-started' : 'failure')
    if (!run.previousLine.startsWith(' FAIL ')) withSameError = []
    withSameError.push(failure)
    failure.details++
    notices = []
    run.follower = text => {
      if (!DETAILS.test(text)) return false
      for (const listed of withSameError) gather(listed.lines, text)
      return true
    }
  }

  function repeatedError(first: string): boolean {
    const known = run.latest && printedLinesOf(run.latest)
    if (!known?.has(first)) return false
    run.follower = text => known.has(text) || /^(?: ❯ |⎯+$|Serialized Error: |$)/.test(text)
    return true
  }

  run.onClose = () => {
    for (const { project, file, title, lines } of notices)
      run.amend(() => (run.fail(nameOf(project, file, title)).lines = lines))
  }

  return [
    on(TEST_RESULT, testResult),
    on(FILE_RESULT, fileResult),
    // The details go to standard error, so a runner may show them after the summary.
    on(FAILURE, (bars, badge, file, title) => run.amend(() => details(bars, badge, file, title))),
    on(/^ RUN {2}v\d/, () => run.begin()),
    inRun(/^std(?:out|err) \| /, () => run.ignore(/./)),
    inRun(/^ {3,}(?:→ (.*)|[✓❯↓×·□] )/, reason => {
      if (reason) notices.at(-1)?.lines.push(detach(reason))
    }),
    on(/^⎯+(?: Failed (Suites|Tests) \d+ |\[\d+\/\d+\])⎯+$/, what => {
      if (what) inFailedSuites = what === 'Suites'
    }),
    on(/^ Test Files {2}(.*)\((\d+)\)$/, (counts, total) => {
      run.results.summary.stoppedEarly = countBefore('passed|failed|skipped|todo', counts) < Number(total)
    }),
    inRun(/^ {6}Tests {2}(.*)/, counts => {
      const words = { passed: 'passed', failed: 'failed', skipped: 'skipped|todo|expected fail', total: 'total' }
      run.finish(countsIn(counts.replace(/\((\d+)\)$/, '| $1 total'), words))
    }),
    on(/^⎯+ (?:Unhandled|Uncaught|Startup|Collect) [\w ]+ ⎯+$/, () => run.errorOutsideTests(UNHANDLED)),
    on(/^(?: {5}Errors {2}\d+ error|ERROR: Coverage for )/, () => run.errorOutsideTests()),
    on(/^ {3}(?:Start at|Duration) {2}\d/),
    afterRun(/^(?:Type Errors {2}no errors$|(?:JUNIT|JSON|blob) report written to )/),
    // The annotations repeat each error. A runner's log has their text in place of the command.
    afterRun(/^::error file=/),
    afterRun(/^(?:##\[error\])?(\w*Error\b.*)/, repeatedError)
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?: RUN {2}v\d| [✓❯↓×] .{1,400}\.[cm]?[jt]sx? +(?:\(\d|> )|⎯+ Failed | FAIL {2}\S.* (?:>|\[) | Test Files {2})/,
  rules,
  keyOf: name => name.replace(/^\[[^\]]*\] /, '').replace(' > ', '.'),
  failures: { ...JAVASCRIPT, tidy: markSource, timeout: /^(?:Error: )?(?:Test|Hook) timed out in \d/ }
}
