import { UserError } from '../../../../text/errors.ts'
import { isMapping, parse, sharedDataOf } from '../../../../text/yaml/document.ts'
import { SYSTEMS, type Categories, type Category, type GpuKey } from './selection.ts'

type Mapping = Record<string, unknown>

const GPU_KEY = /^exclude_gpu_(gfx\w+?)(?:_(windows|linux))?$/

/** ROCm's parser flattens one level, so that a key can hold a shared list. */
const listIn = (block: unknown, key: string): string[] =>
  isMapping(block) && Array.isArray(block[key]) ? block[key].flat().map(String) : []

/** The other schema has the same top key, and selects ctest entries by name, regular expression or label. */
function selectsCases(data: unknown): data is { test_categories: Mapping; exclude_gpu?: unknown } {
  if (!isMapping(data) || !isMapping(data.test_categories) || 'general_exclude' in data) return false
  const definitions = Object.values(data.test_categories)
  const patterns = definitions.flatMap(category => listIn(category, 'test_patterns'))
  return (
    patterns.some(pattern => /[*.]/.test(pattern)) &&
    patterns.every(pattern => /^[\w*./:-]+$/.test(pattern) && !pattern.startsWith('.*')) &&
    definitions.every(category => listIn(category, 'test_labels').length === 0)
  )
}

/** The parser adds a system's patterns to the `exclude` list itself, so later categories that share the list get them. */
function excludedOn(os: string, definitions: Mapping[]): string[][] {
  const grown = new Map<unknown, string[]>()
  return definitions.map(definition => {
    const patterns = [...(grown.get(definition.exclude) ?? listIn(definition, 'exclude'))]
    patterns.push(...listIn(definition, `exclude_${os}`))
    if (Array.isArray(definition.exclude)) grown.set(definition.exclude, patterns)
    return patterns
  })
}

function categoriesOf(all: Mapping): Category[] {
  const used = Object.entries(all).filter(
    (pair): pair is [string, Mapping] =>
      isMapping(pair[1]) && (listIn(pair[1], 'test_patterns').length > 0 || Boolean(pair[1].test_yaml))
  )
  const definitions = used.map(([, definition]) => definition)
  const bySystem = SYSTEMS.map(os => [os, excludedOn(os, definitions)] as const)
  return used.map(([name, definition], index) => ({
    name,
    patterns: listIn(definition, 'test_patterns'),
    excluded: Object.fromEntries(bySystem.map(([os, lists]) => [os, lists[index] ?? []]))
  }))
}

export const keysOf = (blocks: Mapping): GpuKey[] =>
  Object.entries(blocks).flatMap(([name, block]) => {
    const [, gpu, os] = GPU_KEY.exec(name) ?? []
    return gpu ? [{ name, gpu, os, patterns: listIn(block, 'test_patterns'), labels: listIn(block, 'labels') }] : []
  })

export function readCategories(text: string, path: string): Categories {
  const data = sharedDataOf(parse(text))
  if (!selectsCases(data))
    throw new UserError(
      `${path} has test_categories of another schema. Only files whose test_patterns are GoogleTest filters can be edited.`
    )
  const blocks = data.exclude_gpu ?? {}
  if (!isMapping(blocks)) throw new UserError(`In ${path}, exclude_gpu must be a mapping of GPU keys.`)
  for (const [name, block] of Object.entries(blocks))
    if (!isMapping(block) || [block.test_patterns, block.labels].some(list => !Array.isArray(list ?? [])))
      throw new UserError(`In ${path}, ${name} must be a mapping with the lists test_patterns and labels.`)
  return { categories: categoriesOf(data.test_categories), keys: keysOf(blocks) }
}
