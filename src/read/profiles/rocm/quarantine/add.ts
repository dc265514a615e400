import { groupBy, unique } from '../../../../model/collections.ts'
import type { ExclusionRequest, Logs, QuarantineEdit, Refusal } from '../../../../model/quarantine-list.ts'
import { fits } from '../../../../text/names.ts'
import { list } from '../../../../text/phrases.ts'
import { addItems } from '../../../../text/yaml/add-items.ts'
import type { YamlFile } from '../../profile.ts'
import { changesBetween, effectsOf, isWholeEntry, placeOf } from './effects.ts'
import { FileAndLogs } from './file-and-logs.ts'
import { loggedJobOf, NO_CASE, NO_FAMILY, objectionToName } from './logged-jobs.ts'
import type { LoggedEntry, LoggedJob } from './logged-jobs.ts'
import { objectionToNewLabel } from './new-label.ts'
import { readCategories } from './read-categories.ts'
import { covers, keyNameOf, LABEL_PREFIX, labelFor, runs, suitesFor, SYSTEMS } from './selection.ts'
import type { Categories, Suite, Target } from './selection.ts'

/** A pattern to exclude in one kind of job. */
interface Wish extends Target {
  pattern: string
}

/** The patterns to add to one key. */
interface KeyEdit {
  gpu: string
  os?: string
  patterns: string[]
}

interface Known {
  file: Categories
  seen: FileAndLogs
  logs: Logs
}

const holds = ({ tests }: LoggedEntry, pattern: string): boolean => tests.some(test => fits(pattern, test))

const preferring = <T>(items: T[], isBetter: (item: T) => boolean): T[] =>
  items.some(isBetter) ? items.filter(isBetter) : items

/** The jobs of the family and system that were asked for, and among them those in which the test failed. */
function jobsOf({ executions, failedIn, gpu, os }: ExclusionRequest): LoggedJob[] {
  const onGpu = preferring(executions.map(loggedJobOf), job => covers(gpu ?? '', job.gpu ?? 'none'))
  const onSystem = preferring(onGpu, job => os !== undefined && job.os === os)
  return preferring(onSystem, job => failedIn.includes(job.execution))
}

/** Why the log of a job does not show what a key for the target would do. */
function objectionToKey(target: Target, job: LoggedJob, entry: LoggedEntry, known: Known): string | undefined {
  const { file, seen, logs } = known
  const label = labelFor(file, target)
  const isOtherJob = job.gpu !== target.gpu || (job.os ?? target.os) !== target.os
  if (label === target.gpu && (entry.label === label || entry.name === undefined || isOtherJob)) return undefined
  // The entries without a label are all that the folder has. Those with a label tell only of jobs that pick it.
  if (entry.label !== undefined && entry.label !== label && label !== target.gpu)
    return `no log shows the entries that run on ${target.gpu}, ${target.os}, which a new GPU key would replace`
  const isOfFile = (other: LoggedEntry): boolean =>
    !seen.objectionTo(job, other) && seen.programOf(job, other) === seen.programOf(job, entry)
  const objection = objectionToNewLabel(entry, job, logs, isOfFile)
  return objection && label && label !== target.gpu
    ? `${objection}. With --test and --gpu ${label}, it is excluded for that wider family`
    : objection
}

function wishesOf(request: ExclusionRequest, known: Known): (Wish | Refusal)[] {
  const { pattern } = request
  const refuse = (why: string): Refusal[] => [{ test: pattern, why }]
  return jobsOf(request).flatMap((job): (Wish | Refusal)[] => {
    const gpu = request.gpu ?? job.gpu
    const entries = job.entries.filter(entry => holds(entry, pattern))
    if (entries.length === 0) return refuse(NO_CASE)
    return entries.flatMap((entry): (Wish | Refusal)[] => {
      const objection = known.seen.objectionTo(job, entry) ?? objectionToName(pattern)
      if (objection || !gpu) return refuse(objection ?? `${NO_FAMILY}; give it with --test and --gpu`)
      const targets = (request.os ? [request.os] : known.seen.systemsOf(job, entry)).map(os => ({ gpu, os }))
      return targets.flatMap((target): (Wish | Refusal)[] => {
        const why = objectionToKey(target, job, entry, known)
        return why ? refuse(why) : [{ ...target, pattern }]
      })
    })
  })
}

const categoriesFor = (file: Categories, target: Target): string[] =>
  suitesFor(file, target).map(({ category }) => category)

/** One key serves both systems if the test is wanted out of both, and they run the same categories. */
function keyEditsOf(wishes: Wish[], file: Categories): KeyEdit[] {
  const needed = wishes.filter(wish => suitesFor(file, wish).some(suite => runs(suite, wish.pattern)))
  const placed = [...groupBy(needed, ({ gpu, pattern }) => `${gpu} ${pattern}`).values()].flatMap(
    (alike): (Omit<Wish, 'os'> & { os?: string })[] => {
      const isEverywhere = SYSTEMS.every(os => alike.some(wish => wish.os === os))
      const areAlike = unique(alike.map(wish => String(categoriesFor(file, wish)))).length === 1
      return isEverywhere && areAlike ? [{ ...alike[0], os: undefined }] : alike
    }
  )
  return [...groupBy(placed, ({ gpu, os }) => keyNameOf(gpu, os)).values()].map(ofKey => ({
    ...ofKey[0],
    patterns: unique(ofKey.map(({ pattern }) => pattern))
  }))
}

/** A category that the labels omit gets no entry for this GPU, and its job then passes with no tests. */
function missingLabels({ gpu, os = 'linux' }: KeyEdit, name: string, file: Categories): string[] {
  const labels = file.keys.find(key => key.name === name)?.labels
  if (labels && labelFor(file, { gpu, os }) === gpu) return []
  return [...categoriesFor(file, { gpu, os }), LABEL_PREFIX + gpu].filter(label => !labels?.includes(label))
}

/** The text with the key's patterns added, or why that would do more than exclude them. */
function withKey(text: string, edit: KeyEdit, families: string[], comment?: string): string | Pick<Refusal, 'why'> {
  const { gpu, os, patterns } = edit
  const [name, file] = [keyNameOf(gpu, os), readCategories(text, '')]
  const labels = missingLabels(edit, name, file)
  if (labels.length > 0 && file.keys.some(key => key.name === name && key.patterns.length > 0))
    return { why: `${name} lacks the labels ${list(labels)}, so its patterns are not in force; correct it first` }
  let edited = addItems(text, { path: ['exclude_gpu', name, 'test_patterns'], items: patterns, comment, mayNest: true })
  if (edited && labels.length > 0) edited = addItems(edited, { path: ['exclude_gpu', name, 'labels'], items: labels })
  if (!edited) return { why: `${name} cannot be extended without changing the keys that share it through an alias` }
  for (const change of changesBetween(file, readCategories(edited, ''), [gpu, ...families])) {
    const place = placeOf(change)
    const isAsked = covers(gpu, change.gpu) && (os ?? change.os) === change.os
    const more = change.added.filter(pattern => !isAsked || !patterns.includes(pattern))
    if (isWholeEntry(change)) return { why: `${name} would ${change.after ? 'start' : 'stop'} all of ${place}` }
    if (more.length > 0) return { why: `${name} would also stop ${list(more, 3)} in ${place}` }
    if (change.removed.length > 0) return { why: `${name} would start ${list(change.removed, 3)} in ${place}` }
  }
  return edited
}

/** Adds each pattern to the narrowest key that excludes it where it is asked for, and nothing else with it. */
export function addExclusions(
  source: YamlFile,
  requests: ExclusionRequest[],
  logs: Logs,
  ticket: string | undefined
): QuarantineEdit {
  const file = readCategories(source.text, source.path)
  const seen = new FileAndLogs(source, file, logs, entry => requests.some(({ pattern }) => holds(entry, pattern)))
  const results = requests.flatMap(request => wishesOf(request, { file, seen, logs }))
  const wishes = results.filter(result => 'pattern' in result)
  const refusals = results.filter(result => 'why' in result)
  const families = unique([...wishes.map(({ gpu }) => gpu), ...seen.families()])
  let { text } = source
  for (const edit of keyEditsOf(wishes, file)) {
    const result = withKey(text, edit, families, ticket)
    if (typeof result === 'string') text = result
    else refusals.push(...edit.patterns.map(test => ({ test, ...result })))
  }
  const [changes, names] = [changesBetween(file, readCategories(text, source.path), families), seen.names()]
  const runsAny = (suite?: Suite): boolean => names.some(name => suite && runs(suite, name))
  const emptied = changes.filter(({ before, after }) => runsAny(before) && !runsAny(after))
  const notes = emptied.map(
    change => `No test that the logs name is left in ${placeOf(change)}, and a job that runs none passes.`
  )
  return { text, effects: effectsOf(changes, names), refusals, notes }
}
