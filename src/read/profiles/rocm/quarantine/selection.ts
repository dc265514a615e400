import { unique } from '../../../../model/collections.ts'
import { fits } from '../../../../text/names.ts'

/**
 * Which tests a job runs, given a test_categories.yaml. When CMake configures, ROCm's parser makes a ctest entry of each
 * category, and more for each `ex_gpu_` label. TheRock's runner then runs the entries of one label, or those without any.
 */

export const SYSTEMS = ['linux', 'windows']
export const LABEL_PREFIX = 'ex_gpu_'

export interface Category {
  name: string
  patterns: string[]
  /** By system. */
  excluded: Record<string, string[]>
}

/** A key under `exclude_gpu`. */
export interface GpuKey {
  name: string
  gpu: string
  os?: string
  patterns: string[]
  labels: string[]
}

export interface Categories {
  categories: Category[]
  keys: GpuKey[]
}

/** A kind of job. */
export interface Target {
  gpu: string
  os: string
}

export interface Filter {
  wanted: string[]
  excluded: string[]
}

/** The ctest entry of one category. */
export interface Suite extends Filter {
  category: string
}

export const keyNameOf = (gpu: string, os: string | undefined): string => `exclude_gpu_${gpu}${os ? `_${os}` : ''}`

/** Reads a GoogleTest filter, whose first `-` starts the patterns to leave out. */
export function filterOf(text: string): Filter {
  const [, wanted = '', excluded = ''] = /^([^-]*)-?(.*)/.exec(text) ?? []
  return { wanted: (wanted || '*').split(':'), excluded: excluded.split(':').filter(Boolean) }
}

export const fitsAny = (patterns: string[], test: string): boolean => patterns.some(pattern => fits(pattern, test))

/** Whether some name may fit both patterns. */
function overlap(a: string, b: string): boolean {
  if (!a.includes('*') || !b.includes('*')) return fits(a, b) || fits(b, a)
  const [partsOfA, partsOfB] = [a.split('*'), b.split('*')]
  const [startA = '', endA = '', startB = '', endB = ''] = [partsOfA[0], partsOfA.at(-1), partsOfB[0], partsOfB.at(-1)]
  return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA))
}

/** Whether a filter runs a test. Given a pattern, whether it may run some of that pattern's tests. */
export const runs = ({ wanted, excluded }: Filter, test: string): boolean =>
  wanted.some(pattern => overlap(pattern, test)) && !fitsAny(excluded, test)

/** A key for gfx11X applies to gfx115X and gfx1151 too. */
export const covers = (wide: string, gpu: string): boolean =>
  wide === gpu || (wide.includes('X') && gpu.startsWith(wide.slice(0, wide.indexOf('X'))))

const keysOn = ({ keys }: Categories, os: string): GpuKey[] => keys.filter(key => (key.os ?? os) === os)

export const keysUnder = (file: Categories, label: string | undefined, os: string): GpuKey[] =>
  label === undefined ? [] : keysOn(file, os).filter(key => covers(key.gpu, label))

/** The entries that have a label, given without its prefix, or that have none. */
export function suitesUnder(file: Categories, label: string | undefined, os: string): Suite[] {
  const keys = keysUnder(file, label, os)
  const patterns = unique(keys.flatMap(key => key.patterns))
  const isDeclared = keysOn(file, os).some(({ labels }) => labels.includes(LABEL_PREFIX + label))
  if (label !== undefined && (!isDeclared || patterns.length === 0)) return []
  return file.categories
    .filter(({ name }) => label === undefined || keys.some(({ labels }) => labels.includes(name)))
    .map(({ name, patterns: wanted, excluded }) => ({
      category: name,
      ...filterOf(`${wanted.join(':')}-${[...(excluded[os] ?? []), ...patterns].join(':')}`)
    }))
}

/** The label that the runner picks: the family's own, or else a wider one, as in gfx1151, gfx115X, gfx11X. */
export function labelFor(file: Categories, { gpu, os }: Target): string | undefined {
  const labels = [gpu]
  for (let length = gpu.length - 1; length > 4; length--) labels.push(`${gpu.slice(0, length)}X`)
  return labels.find(label => suitesUnder(file, label, os).length > 0)
}

export const suitesFor = (file: Categories, target: Target): Suite[] =>
  suitesUnder(file, labelFor(file, target), target.os)

/** Every family that a file names. */
export const familiesIn = ({ keys }: Categories): string[] =>
  keys.flatMap(({ gpu, labels }) => [
    gpu,
    ...labels.filter(label => label.startsWith(LABEL_PREFIX)).map(label => label.slice(LABEL_PREFIX.length))
  ])
