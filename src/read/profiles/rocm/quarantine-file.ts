import { groupBy, unique } from '../../../model/collections.ts'
import { UserError } from '../../../text/errors.ts'
import { fits } from '../../../text/names.ts'
import type { Addition, Candidate, QuarantinePlan } from '../../../model/quarantine-list.ts'
import type { YamlFile } from '../profile.ts'
import { exclusionsOf, keyOf, objectionTo, SYSTEMS, type Exclusion } from './quarantine-key.ts'

type Mapping = Record<string, unknown>

/** What the edit needs to know of a test_categories.yaml. */
interface Categories {
  names: string[]
  /** The blocks under `exclude_gpu`, by key. */
  blocks: Mapping
}

const isMapping = (value: unknown): value is Mapping =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** A list of a block. ROCm's parser flattens one level, so that a block can hold a shared list. */
const listIn = (block: unknown, key: string): string[] =>
  isMapping(block) && Array.isArray(block[key]) ? block[key].flat().map(String) : []

function readCategories(data: Mapping, path: string): Categories {
  const { test_categories: categories, exclude_gpu: blocks } = data
  const definitions = isMapping(categories) ? Object.values(categories) : []
  const patterns = definitions.flatMap(category => listIn(category, 'test_patterns'))
  const selectsCases =
    patterns.some(pattern => /[*.]/.test(pattern)) && patterns.every(pattern => /^[\w*./:-]+$/.test(pattern))
  // The other schema has the same top key, and selects ctest entries by name, regular expression or label.
  const selectsEntries =
    'general_exclude' in data ||
    patterns.some(pattern => pattern.startsWith('.*')) ||
    definitions.some(category => listIn(category, 'test_labels').length > 0)
  if (!isMapping(categories) || !selectsCases || selectsEntries || !isMapping(blocks ?? {}))
    throw new UserError(
      `${path} has test_categories of another schema. Only files whose test_patterns are GoogleTest filters can be edited.`
    )
  return { names: Object.keys(categories), blocks: (blocks ?? {}) as Mapping }
}

/** The project that a test belongs to, such as miopen, by the name of its job or of its program. */
const projectOf = ({ subject: { job, entry = '' } }: Candidate): string | undefined =>
  (/\bTest ([\w-]+) \(shard/.exec(job) ?? /^((?:roc|hip|mi)[a-z\d]+)[-_]/i.exec(entry))?.[1]?.toLowerCase()

/** Each project has its own file. The file's path tells whose it is; failing that, a word of its path or text does. */
function projectsOfFile({ path, text }: YamlFile, projects: string[]): string[] {
  const folder = /.*[\\/]projects[\\/]([\w-]+)[\\/]/.exec(path)?.[1]?.toLowerCase()
  if (folder && /^(?:roc|hip|mi)/.test(folder) && folder !== 'rocm-libraries') return [folder]
  if (projects.length < 2) return projects
  const namedIn = (source: string): string[] =>
    projects.filter(project =>
      source
        .toLowerCase()
        .split(/[^a-z\d]+/)
        .includes(project)
    )
  return [namedIn(path), namedIn(text)].find(named => named.length === 1) ?? []
}

/** A key for gfx11X applies to gfx115X and gfx1151 too. */
function isExcluded({ test, family }: Exclusion, system: string, blocks: Mapping): boolean {
  const applying = Object.entries(blocks).filter(([key]) => {
    const [, gpu = '', os = system] = /^exclude_gpu_(gfx\w+?)(?:_(windows|linux))?$/.exec(key) ?? []
    return os === system && (gpu === family || (gpu.includes('X') && family.startsWith(gpu.split('X')[0] ?? '')))
  })
  const labels = applying.flatMap(([, block]) => listIn(block, 'labels'))
  return (
    labels.some(label => label.startsWith('ex_gpu_')) &&
    applying.some(([, block]) => listIn(block, 'test_patterns').some(pattern => fits(pattern, test)))
  )
}

/** A log may not name its system. If the label that its runner picked exists on one system only, it ran there. */
function withSystem(candidate: Candidate, { blocks }: Categories): Candidate {
  const { execution } = candidate
  if (!execution?.gpuLabel || execution.traits.os) return candidate
  const keys = Object.keys(blocks).filter(key => listIn(blocks[key], 'labels').includes(execution.gpuLabel ?? ''))
  const os = SYSTEMS.find(system => keys.length > 0 && keys.every(key => key.endsWith(`_${system}`)))
  return { ...candidate, execution: { ...execution, traits: { ...execution.traits, os } } }
}

function additionsOf(exclusions: Exclusion[], { names, blocks }: Categories): Addition[] {
  const needed = exclusions
    .map(exclusion => ({ ...exclusion, systems: exclusion.systems.filter(os => !isExcluded(exclusion, os, blocks)) }))
    .filter(({ systems }) => systems.length > 0)
  return [...groupBy(needed, keyOf)].flatMap(([key, ofKey]) => {
    const missing = (list: string, wanted: string[]): Addition => ({
      path: ['exclude_gpu', key, list],
      items: wanted.filter(item => !listIn(blocks[key], list).includes(item)),
      mayNest: list === 'test_patterns'
    })
    // A category that the labels omit gets no suite for this GPU, and its job then passes with no tests.
    return [
      missing(
        'test_patterns',
        ofKey.map(({ test }) => test)
      ),
      missing('labels', [...names, `ex_gpu_${ofKey[0].family}`])
    ].filter(({ items }) => items.length > 0)
  })
}

/** The edit of a test_categories.yaml. Undefined for any other file. */
export function planQuarantine(file: YamlFile, candidates: Candidate[]): QuarantinePlan | undefined {
  if (!isMapping(file.data) || !('test_categories' in file.data)) {
    if (/test_categories\.ya?ml$/.test(file.path))
      throw new UserError(`${file.path} is missing, or has no test_categories.`)
    return undefined
  }
  const categories = readCategories(file.data, file.path)
  const projects = projectsOfFile(file, unique(candidates.flatMap(candidate => projectOf(candidate) ?? [])))
  const judged = candidates.map(candidate => {
    const project = projectOf(candidate)
    const elsewhere = project && !projects.includes(project) && `it belongs in the test_categories.yaml of ${project}`
    return { candidate, why: objectionTo(candidate) ?? elsewhere }
  })
  return {
    additions: additionsOf(
      exclusionsOf(judged.flatMap(({ candidate, why }) => (why ? [] : [withSystem(candidate, categories)]))),
      categories
    ),
    refusals: judged.flatMap(({ candidate: { test }, why }) => (why ? [{ test, why }] : [])),
    note: 'The file is read when CMake configures, so the edit takes a new build, not a re-run.'
  }
}
