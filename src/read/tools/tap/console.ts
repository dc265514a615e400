import { errorLinesOf } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import type { LinesPattern, Shortcut } from '../../console/shortcut.ts'
import { COUNT_WORDS, readCount } from '../node-test/summary.ts'
import { afterRun, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import { joinTitles, Outline, TITLE_SEPARATOR } from '../patterns/outline.ts'
import type { Follower, TestRun } from '../patterns/test-run.ts'

const RESULT = /^((?: {4})*)(not )?ok (\d+)(?: (- )?(.*))?$/
/** A directive, or the time that bats and node-tap add. */
const SUFFIX = /(?: in \d+ms)?(?:(?:^| )# (?:(skip|todo)\b.*|(timeout) after .*|in \d+ ms|time=\S+))?$/i
const COMMENT = new RegExp(String.raw`^\s*#(?! Subtest| (?:${COUNT_WORDS}) +\d+$)`)
/** Node.js says why a test or suite failed. */
const FAILURE_TYPE = /^\s+failureType: '(\w+)'$/
const STACK_LINE = /^\s+at /
const YAML_NOISE =
  /^\s*(?:---$|\.\.\.$|(?:duration_ms|type|location|failureType|code|name|severity|exitCode|signal): |\w+: [|>]-?$)/

/** Passes are skipped in batches of this size, so that the last result of a plan is still read by its rule. */
const BATCH = 16
const batchOfPasses: LinesPattern = start => String.raw`(?:${start}ok \d+ [ -"$-~]*\n){${BATCH}}`

const plainPass: LinesPattern = start => String.raw`${start}ok (\d+) (- )?([ -"$-~]*[!"$-~])\n`

const unescaped = (title: string): string => (title.includes('\\') ? title.replace(/\\([#\\])/g, '$1') : title)

/** Turns comments and YAML into plain lines, with the test's output before bats' account of where it failed. */
function tidy(lines: string[]): string[] {
  const plain = lines
    .filter(line => !YAML_NOISE.test(line))
    .map(line => line.replace(/^\s*# ?/, '').replace(/^(\s*)error: '?(.*?)'?$/, '$1$2'))
    .map(line => line.replace(/^(\s+)(?=(?:async |new )?[\w.<>]+ \(\S+(?: \d+)?\)$|\S+:\d+:\d+$)/, '$1at '))
    .map(line => line.replace(/^[( ](?:from function .* )?in (?:test )?file (.+), line (\d+)[,)]$/, 'at $1:$2:1'))
  const isCommand = (line: string): boolean => /^ {2}`.*' failed/.test(line)
  return [...plain.filter(line => !isCommand(line)), ...plain.filter(isCommand)]
}

function rules(run: TestRun): LineRule[] {
  const outline = new Outline()
  /** For each depth, whether results have come since the last one above it, and whether any of them failed. */
  let below: ('passed' | 'failed' | undefined)[] = []
  /** For each depth, whether its latest subtests have a plan. Without one, their program ended midway. */
  let planned: boolean[] = []
  let versioned = false
  /** tape names a test in a comment, and numbers its assertions. */
  let heading = ''
  let comments: string[] = []
  let plan: number | undefined
  let results = 0
  /** The follower of the last result, if that was at the top level and under no heading. */
  let afterTopResult: Follower | undefined

  function begin(hasVersion: boolean): void {
    run.begin()
    versioned = hasVersion
    below = []
    planned = []
    heading = ''
    comments = []
    plan = undefined
    results = 0
  }

  /** A result is followed by a YAML block. Without a version line it may be comments, or indented text as Mocha's. */
  function diagnostics(indent: string): (text: string) => boolean {
    let yaml: 'open' | 'closed' | undefined
    let inText = false
    return text => {
      if (yaml === 'closed') return false
      if (yaml === 'open') {
        if (FAILURE_TYPE.exec(text)?.[1] === 'cancelledByParent') run.note({ stoppedEarly: true })
        if (text.trim() === '...' && text.length <= indent.length + 7) yaml = 'closed'
        return text === '' || text.startsWith(`${indent} `)
      }
      if (text.trim() === '---') yaml = 'open'
      if (yaml || versioned) return yaml === 'open'
      inText =
        /^ {2}(?! *(?:not )?ok \d| *1\.\.| *#)/.test(text) ||
        (inText && text === '' && !STACK_LINE.test(run.previousLine))
      return inText || COMMENT.test(text)
    }
  }

  /** A parent mostly just repeats that its subtests failed. Its hook or its own code may have failed beside them. */
  function diagnosticsOfParent(indent: string, name: string): Follower {
    const inDiagnostics = diagnostics(indent)
    return text => {
      if (!inDiagnostics(text)) return false
      const type = FAILURE_TYPE.exec(text)?.[1]
      if (type && type !== 'subtestsFailed') run.detail(run.fail(name), inDiagnostics)
      return true
    }
  }

  function endSubtests(depth: number): void {
    if (below.some((results, at) => at >= depth && results && !planned[at])) run.note({ stoppedEarly: true })
    below.length = depth
    planned = planned.slice(0, depth)
  }

  function result(indent: string, not: string, number: string, dash: string, description: string): boolean {
    const suffix = description.includes('#') || description.endsWith('ms') ? SUFFIX.exec(description) : null
    const title = unescaped(description.slice(0, suffix?.index)) || `test ${number}`
    const depth = indent.length / 4
    const name = heading && !dash ? heading + TITLE_SEPARATOR + title : outline.nameOf(indent.length, title)
    // CI servers quote failed lines after the run.
    if (!run.active && number !== '1' && run.output.kept.failedNames.has(name)) return true
    // A script may print `ok 200`.
    if (!run.active && !not && (number !== '1' || description === '')) return false
    // bats numbers a hook that fails after the last test beyond its plan.
    const isPastPlan = !run.active && run.latest !== undefined && results === plan && Number(number) > plan
    if (isPastPlan) {
      plan = results + 1
      run.resume()
    } else if (!run.active) begin(false)
    const subtests = below[depth + 1]
    const failed = not !== '' && !suffix?.[1]
    if (subtests) endSubtests(depth + 1)
    below[depth] = failed ? 'failed' : (below[depth] ?? 'passed')
    run.follower = failed && subtests === 'failed' ? diagnosticsOfParent(indent, name) : diagnostics(indent)
    if (failed && subtests !== 'failed') {
      const isFile = /\.[cm]?[jt]sx?$/.test(name) && comments.length > 0
      const failure = run.fail(name, suffix?.[2] ? 'timeout' : isFile ? 'not-started' : 'failure')
      if (isFile) failure.lines = errorLinesOf(comments)
      run.detail(failure, diagnostics(indent))
    } else if (suffix?.[1]) run.skip(name)
    else if (!subtests) run.pass(name)
    afterTopResult = depth === 0 && !heading ? run.follower : undefined
    if (comments.length > 0) comments = []
    if (depth === 0 && ++results === plan) run.finish()
    return true
  }

  function readPlan(count: string): void {
    if (run.active && plan === undefined) endSubtests(1)
    if (run.active && plan === undefined && results > 0) return run.finish({ announced: Number(count) })
    if (!run.active || results > 0) begin(false)
    plan = Number(count)
    run.note({ announced: plan })
    if (plan === 0) run.finish()
  }

  const countedPasses: Shortcut = {
    pattern: batchOfPasses,
    take() {
      if (plan !== undefined && results + BATCH >= plan) return false
      results += BATCH
      run.results.countPasses(BATCH)
      afterTopResult = run.follower = diagnostics('')
      return true
    }
  }
  const passes: Shortcut = {
    pattern: plainPass,
    take: ([, number = '', dash = '', description = '']) =>
      run.active && !run.results.countsOnly && result('', '', number, dash, description)
  }
  run.shortcut = () => {
    if (!run.active || !afterTopResult || run.follower !== afterTopResult) return undefined
    return run.results.countsOnly ? countedPasses : passes
  }

  return [
    on(RESULT, result),
    on(/^TAP version 1[34]$/, () => begin(true)),
    on(/^1\.\.(\d+)(?: # .*)?$/, readPlan),
    inRun(/^( +)1\.\.\d+/, indent => (planned[Math.ceil(indent.length / 4)] = true)),
    inRun(/^( *)# Subtest: (.*)/, (indent, title) => {
      outline.add(indent.length, unescaped(title))
      heading = ''
    }),
    on(new RegExp(String.raw`^# (${COUNT_WORDS}) +([\d.]+)$`), (word, digits) => readCount(run, word, digits)),
    afterRun(/^# ok$/),
    on(/^# Error: .* generated asynchronous activity after the test ended/, () => run.errorOutsideTests()),
    inRun(/^Bail out!/, () => {
      run.note({ stoppedEarly: true })
      return false
    }),
    inRun(/^# (.*)/, text => {
      if (comments.length < 100) comments.push(detach(text))
      // Only tape has a comment before its first result and its plan at the end.
      if (versioned && plan === undefined && (results === 0 || heading)) heading = detach(text)
    })
  ]
}

export const grammar: Grammar = {
  opens: /^(?:TAP version 1|1\.\.\d+(?: #|$)|(?:not )?ok \d+(?: |$))/,
  rules,
  keyOf: joinTitles,
  setUp: /^setup_(?:file|suite) failed$|^# \(from function `setup(?:_file)?' /,
  failures: {
    ...JAVASCRIPT,
    tidy,
    isRawOutput: lines =>
      lines.length > 12 &&
      lines[0]?.trim() === '---' &&
      !lines.some(line => /^\s+(?:error|message|operator):/.test(line)),
    timeout: /^test timed out after \d/
  }
}
