import { isSeq } from 'yaml'
import { unique } from '../../../../model/collections.ts'
import type { Logs, QuarantineEdit } from '../../../../model/quarantine-list.ts'
import { UserError } from '../../../../text/errors.ts'
import { list } from '../../../../text/phrases.ts'
import { citesTicket } from '../../../../text/tickets.ts'
import { commentOn, dataOf, itemsAt, parse, startOf, valueAt } from '../../../../text/yaml/document.ts'
import * as yaml from '../../../../text/yaml/remove-items.ts'
import type { YamlFile } from '../../profile.ts'
import { changesBetween, effectsOf, isWholeEntry, placeOf, type Change } from './effects.ts'
import { FileAndLogs } from './file-and-logs.ts'
import { readCategories } from './read-categories.ts'
import { labelFor, type Categories } from './selection.ts'
import { excludingLists, type ExcludingList } from './written-exclusions.ts'

/** A category's own list applies to every family, also to those that neither the file nor a log names. */
const OTHER_FAMILIES = 'GPUs without a key'

/** The first in the text goes first, since items that share a line share its comment. */
function withoutCited(text: string, lists: ExcludingList[], ticket: string): string {
  for (;;) {
    const document = parse(text)
    const [first] = lists
      .flatMap(({ path }) => itemsAt(document, path))
      .filter(({ node }) => !isSeq(node) && citesTicket(commentOn(text, node), ticket))
      .sort((a, b) => startOf(a.node) - startOf(b.node))
    if (!first) return text
    text = yaml.removeItem(text, first)
  }
}

const lengthAt = (data: unknown, path: string[]): number => [valueAt(data, path) ?? []].flat(2).length

/** Removes the keys that the lift has left empty, and undoes the nesting that made room for their entries. */
function tidied(lifted: string, original: string, lists: ExcludingList[]): string {
  const [before, after] = [dataOf(original), dataOf(lifted)]
  let text = lifted
  // A key may hold the anchor of a list that later keys refer to, so it is removed after them.
  for (const { path, key } of lists.toReversed()) {
    if (lengthAt(after, path) === lengthAt(before, path)) continue
    if (lengthAt(after, path) === 0) text = yaml.removeKey(text, key ? path.slice(0, -1) : path)
    else text = yaml.removeIfMerged(yaml.isNestedAt(original, path) ? yaml.unnest(text, path) : text, path)
  }
  const isEmptied = valueAt(before, ['exclude_gpu']) !== null && valueAt(dataOf(text), ['exclude_gpu']) === null
  return isEmptied ? yaml.removeKey(text, ['exclude_gpu']) : text
}

/** If another file keeps a label that this one loses, the runner goes on picking it, and runs no entry of this file. */
function objectionToLostLabel(change: Change, old: Categories, seen: FileAndLogs): string | undefined {
  const label = labelFor(old, change)
  const foreign = seen.jobs
    .filter(({ os = change.os }) => os === change.os)
    .flatMap(job => {
      const labelled = job.entries.filter(entry => entry.label === label)
      const others = labelled.filter(entry => seen.objectionTo(job, entry))
      return others.length < labelled.length ? others.map(({ name = '' }) => name) : []
    })
  return foreign.length > 0
    ? `stop all of the file's tests on ${change.gpu}, ${change.os}, where the runner would go on picking ${list(unique(foreign), 3)} by its label`
    : undefined
}

export function liftExclusions(source: YamlFile, ticket: string, logs: Logs): QuarantineEdit | undefined {
  const old = readCategories(source.text, source.path)
  const lists = excludingLists(source.data)
  const lifted = withoutCited(source.text, lists, ticket)
  if (lifted === source.text) return undefined
  const text = tidied(lifted, source.text, lists)
  const file = readCategories(text, source.path)
  const seen = new FileAndLogs(source, old, logs, () => true)
  const changes = changesBetween(old, file, [...seen.families(), OTHER_FAMILIES])
  const relabelled = changes.filter(change => labelFor(old, change) !== labelFor(file, change))
  const [objection] = changes.flatMap(change => {
    if (change.before && isWholeEntry(change)) return `stop tests of ${placeOf(change)} that it does not name`
    if (change.before && change.added.length > 0) return `stop ${list(change.added, 3)} in ${placeOf(change)}`
    return (relabelled.includes(change) && objectionToLostLabel(change, old, seen)) || []
  })
  if (objection) throw new UserError(`${source.path} is unchanged: lifting ${ticket} would ${objection}.`)
  const unproven = unique(relabelled.map(({ gpu }) => gpu)).filter(gpu => !seen.families().includes(gpu))
  const notes = unproven.map(
    gpu =>
      `${gpu} loses its label. If another file of the same ctest folder has a key for it, this file's tests stop running there. Give a log of that job to have this checked.`
  )
  return { text, effects: effectsOf(changes, seen.names()), refusals: [], notes }
}
