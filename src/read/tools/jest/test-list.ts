import type { LinesPattern, Shortcut } from '../../console/shortcut.ts'
import { Outline } from '../patterns/outline.ts'
import type { TestRun } from '../patterns/test-run.ts'

const LISTED = /^( {2,})(?:([✓√✕×○✎]) )?(\S.*)/
const TIME = / \((\d+) ?ms\)$/

/** A passing test whose title holds no bracket, so that its time is easy to find. */
const plainPass: LinesPattern = start =>
  String.raw`${start}( {2,40})✓ ([!-'*-~][ -'*-~]*[!-'*-~])(?: \((\d{1,9}) ms\))?\n`

const manyPasses: LinesPattern = start => String.raw`(?:${start} {2,40}✓ [!-~][^\n]*\n){1,200}`

/** Reads the tree of tests that follows a file's line in verbose mode. */
export function readTestList(run: TestRun, file: string): void {
  const group = run.results.enter(file)
  const outline = new Outline()
  outline.add(0, file)

  function result(indent: number, mark: string, title: string, ms: string | undefined): void {
    const durationMs = ms === undefined ? undefined : Number(ms)
    group.unnamed = undefined
    if (mark === '✓' || mark === '√') run.pass(outline.nameOf(indent, title), durationMs)
    else if (mark === '✕' || mark === '×') run.fail(outline.nameOf(indent, title), 'failure', durationMs)
    else run.skip(outline.nameOf(indent, title.replace(/^(?:skipped|todo) /, '')))
  }

  function follower(text: string): boolean {
    const [, indent = '', mark, rest] = LISTED.exec(text) ?? []
    if (rest === undefined || (!mark && rest.startsWith('● '))) return false
    const time = TIME.exec(rest)
    if (mark) result(indent.length, mark, rest.slice(0, time?.index), time?.[1])
    else outline.add(indent.length, rest)
    return true
  }

  const passes: Shortcut = {
    pattern: plainPass,
    take: match => result(match[1]?.length ?? 0, '✓', match[2] ?? '', match[3])
  }
  const countedPasses: Shortcut = {
    pattern: manyPasses,
    skipped({ count }) {
      group.unnamed = undefined
      run.results.countPasses(count)
    }
  }
  run.follower = follower
  run.shortcut = () => (run.follower !== follower ? undefined : run.results.countsOnly ? countedPasses : passes)
}
