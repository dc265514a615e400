import { matchesTest } from '../../judge/facts/known-issues.ts'
import { groupBy } from '../../model/collections.ts'
import type { KnownIssue } from '../../model/config.ts'
import type { Quarantine } from '../../model/history.ts'
import type { QuarantineEntry } from '../../model/quarantine-list.ts'

/** A known issue or a quarantined name. */
export interface Entry
  extends Pick<QuarantineEntry, 'source' | 'gpu' | 'os'>, Pick<KnownIssue, 'test' | 'lane' | 'message' | 'failures'> {
  kind: Quarantine['kind']
  /** The name as its file gives it, if `test` is a pattern that was made of it. */
  listedAs?: string
}

/** Finds the entries that a test's name fits. */
export class Watchlist {
  readonly entries: Entry[]
  private readonly exact: Map<string | undefined, Entry[]>
  /** Each pattern has its longest literal part, which rules out most names quickly. */
  private readonly patterns: { entry: Entry; part: string }[]

  constructor(knownIssues: KnownIssue[], quarantined: QuarantineEntry[]) {
    this.entries = [
      ...knownIssues.map(({ ticket, test, lane, message, failures }): Entry => ({
        kind: 'known-issue',
        source: ticket,
        test,
        lane,
        message,
        failures
      })),
      ...quarantined.map(({ pattern, isPartOfName, ...rest }): Entry => ({
        kind: 'quarantine',
        test: isPartOfName ? `*${pattern}*` : pattern,
        listedAs: pattern,
        ...rest
      }))
    ]
    this.exact = groupBy(
      this.entries.filter(({ test }) => !test?.includes('*')),
      ({ test }) => test
    )
    this.patterns = this.entries.flatMap(entry => {
      const { test } = entry
      return test?.includes('*') ? [{ entry, part: test.split('*').sort((a, b) => b.length - a.length)[0] ?? '' }] : []
    })
  }

  matching(name: string): Entry[] {
    // Skip lists often name a test without the file or suite before its `::`.
    const tail = name.includes('::') ? name.slice(name.lastIndexOf('::') + 2).trim() : ''
    return [
      ...(this.exact.get(name) ?? []),
      ...(this.exact.get(tail) ?? []).filter(({ kind }) => kind === 'quarantine'),
      ...this.patterns
        .filter(({ entry, part }) => name.includes(part) && matchesTest(entry, name))
        .map(({ entry }) => entry)
    ]
  }
}
