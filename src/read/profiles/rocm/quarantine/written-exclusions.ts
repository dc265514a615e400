import type { QuarantineEntry } from '../../../../model/quarantine-list.ts'
import { citesAnyTicket } from '../../../../text/tickets.ts'
import { commentOn, isMapping, itemsAt, parse, scalarOf, type WrittenItem } from '../../../../text/yaml/document.ts'
import type { YamlFile } from '../../profile.ts'
import { keysOf } from './read-categories.ts'
import { SYSTEMS, type GpuKey } from './selection.ts'

/** A list that excludes tests: that of a GPU key, or one of a category. */
export interface ExcludingList {
  path: string[]
  key?: GpuKey
  os?: string
}

const mappingAt = (data: unknown, key: string): Record<string, unknown> =>
  isMapping(data) && isMapping(data[key]) ? data[key] : {}

export const excludingLists = (data: unknown): ExcludingList[] => [
  ...Object.keys(mappingAt(data, 'test_categories')).flatMap(name => [
    { path: ['test_categories', name, 'exclude'] },
    ...SYSTEMS.map(os => ({ path: ['test_categories', name, `exclude_${os}`], os }))
  ]),
  ...keysOf(mappingAt(data, 'exclude_gpu')).map(key => ({
    path: ['exclude_gpu', key.name, 'test_patterns'],
    key,
    os: key.os
  }))
]

/** A comment that gives a test's length as the reason to leave it out. */
const TOO_SLOW = /^slow\b|\btoo slow\b|\d ?(?:s|secs?|seconds|mins?|minutes|h|hours?)\b/i

/**
 * A category's list mostly places tests in a later tier, so only a ticket makes a quarantine of its entry. An entry of a
 * GPU key is one unless it is there for its length, or stands for all tests or for the disabled ones.
 */
function isQuarantine(pattern: string, comment: string, { key }: ExcludingList): boolean {
  if (/^[*./]*(?:DISABLED_?[*.]*)?$/.test(pattern)) return false
  return citesAnyTicket(comment) || (key !== undefined && !TOO_SLOW.test(comment))
}

/** The patterns that are quarantines, each with its list. */
export function quarantinesIn({ text, data }: YamlFile): (ExcludingList & { pattern: string })[] {
  const document = parse(text)
  const commentOf = ({ node, outer }: WrittenItem): string => commentOn(text, node) || (outer ? commentOf(outer) : '')
  return excludingLists(data).flatMap(list =>
    itemsAt(document, list.path).flatMap(item => {
      const pattern = scalarOf(item, document)
      return typeof pattern === 'string' && isQuarantine(pattern, commentOf(item), list) ? [{ ...list, pattern }] : []
    })
  )
}

/** The same for `history`. Undefined for a file with neither categories nor GPU keys, or with `general_exclude`. */
export function quarantineEntriesIn(file: YamlFile): QuarantineEntry[] | undefined {
  if (excludingLists(file.data).length === 0 || 'general_exclude' in (file.data as object)) return undefined
  return quarantinesIn(file).map(({ pattern, path, key, os }) => ({
    pattern,
    source: `${file.path}: ${(key ? path.slice(0, 2) : path.slice(1)).join('.')}`,
    gpu: key?.gpu,
    os
  }))
}
