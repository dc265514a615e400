import { unique } from '../../../model/collections.ts'
import type { Execution, Traits } from '../../../model/execution.ts'
import { PROFILES } from '../../../read/profiles/index.ts'

/** The kind of machine that a job's name, or its runner, shows. An empty list means that it is not known. */
export interface Machine {
  gpus: string[]
  gpuCounts: string[]
  systems: string[]
  releases: string[]
  processors: string[]
}

const whole = ({ source }: RegExp): RegExp => new RegExp(`(?<![a-z\\d])(?:${source})(?![a-z\\d])`, 'g')

const GPU = whole(/a10g?|[ahv]100|g?[hb]200|l4|l40s?|t4|rtx-?\d{4}|sm_?\d{2,3}|g4dn|g[56]e?|p4de?|p5/)
const GPU_COUNT = whole(/\d{1,2}-?gpus?/)
const SYSTEM = whole(/linux|ubuntu|windows|macos/)
const RELEASE = whole(
  /(?:ubuntu|windows|macos)[ _-]?\d{2,4}(?:\.\d\d)?|(?:debian|fedora|rhel|sles|alpine|centos|freebsd)(?:[ _-]?\d{1,2})?/
)
const PROCESSOR = whole(/x64|x86[_-]64|amd64|x86|arm64|aarch64|arm|ppc64le|s390x|riscv64/)
const SYNONYMS: Record<string, string> = { ubuntu: 'linux', x8664: 'x64', amd64: 'x64', aarch64: 'arm64', arm: 'arm64' }

const gpuPatterns = (): RegExp[] => [...PROFILES.map(({ jobNames }) => jobNames.gpu), GPU]

function valuesOf(text: string, pattern: RegExp): string[] {
  const spelt = (text.match(pattern) ?? []).map(value => value.replace(/[ _-]|(?<=gpu)s/g, ''))
  return unique(spelt.map(value => SYNONYMS[value] ?? value))
}

/** `text` is in lower case. */
export const machineIn = (text: string): Machine => ({
  gpus: gpuPatterns().flatMap(pattern => text.match(pattern) ?? []),
  gpuCounts: valuesOf(text, GPU_COUNT),
  systems: valuesOf(text, SYSTEM),
  releases: valuesOf(text, RELEASE),
  processors: valuesOf(text, PROCESSOR)
})

export const withoutMachine = (text: string): string =>
  [...gpuPatterns(), GPU_COUNT, RELEASE, SYSTEM, PROCESSOR].reduce((rest, pattern) => rest.replace(pattern, ' '), text)

/** What the runners' labels and the logs show. A GPU that a log names counts for more than a label. */
export function machineOf(executions: Execution[]): Machine {
  const traits = executions.map(({ host }) => host.traits)
  const labelled = machineIn(traits.map(({ pool = '', os = '' }) => `${pool} ${os}`.toLowerCase()).join(' '))
  const logged = unique(traits.flatMap(({ architecture }) => architecture?.toLowerCase() ?? []))
  return logged.length > 0 ? { ...labelled, gpus: logged } : labelled
}

export interface Placement {
  /** What the job's name says. */
  named: Machine
  /** What its runners show. */
  seen: Machine
}

function agreeOn(trait: keyof Machine, first: Placement, second: Placement): boolean {
  const isSame = (a: string, b: string): boolean =>
    a === b || (trait === 'gpus' && PROFILES.some(({ jobNames }) => jobNames.isSameGpu(a, b)))
  const covers = (values: string[], others: string[]): boolean =>
    values.every(value => others.some(other => isSame(value, other)))
  // A machine that one job's name gives must be confirmed by the other job's name or, if that gives none, by its
  // runners.
  const isConfirmedBy = ({ named }: Placement, other: Placement): boolean =>
    covers(named[trait], other.named[trait].length > 0 ? other.named[trait] : other.seen[trait])
  const [a, b] = [first.seen[trait], second.seen[trait]]
  const runnersAgree = a.length === 0 || b.length === 0 || covers(a, b) || covers(b, a)
  return runnersAgree && isConfirmedBy(first, second) && isConfirmedBy(second, first)
}

export const isSameKindOfMachine = (first: Placement, second: Placement): boolean =>
  (Object.keys(first.named) as (keyof Machine)[]).every(trait => agreeOn(trait, first, second))

const gpuFamilyOf = (gpu: string | undefined): string | undefined =>
  gpu && PROFILES.reduce((name, { jobNames }) => jobNames.gpuFamily(name), gpu)

/** Whether an execution ran on another system or GPU family than all of its namesakes, where their name gives none. */
export function ranElsewhere({ host }: Execution, namesakes: Execution[], named: Machine): boolean {
  const differs = (traitOf: (traits: Traits) => string | undefined): boolean => {
    const value = traitOf(host.traits)
    const known = namesakes.flatMap(other => traitOf(other.host.traits) ?? [])
    return value !== undefined && known.length > 0 && !known.includes(value)
  }
  return (
    (named.systems.length === 0 && differs(({ os }) => os)) ||
    (named.gpus.length === 0 && differs(({ architecture }) => gpuFamilyOf(architecture)))
  )
}
