import { groupBy } from '../../model/collections.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import type { TestRecord } from './test-records.ts'

/** An excluded test never runs again in the lane that it failed in. It earns its release in a job that runs it alone. */

export const isProbeJob = (job: string): boolean => /quarantin|\bprobe/i.test(job)

export const systemOf = ({ job, traits }: TestRecord): string | undefined =>
  traits.os ?? /windows|linux|macos/i.exec(job)?.[0].toLowerCase()

const gpuOf = ({ job, traits }: TestRecord): string | undefined =>
  PROFILES.flatMap(({ jobNames }) => {
    const gpu = job.match(jobNames.gpu)?.[0] ?? traits.architecture
    return gpu ? jobNames.gpuFamily(gpu) : []
  })[0]

/** A probe must be seen to have the GPU, the compute units and the system on which the test failed. */
const hasHardwareOf = (home: TestRecord, other: TestRecord): boolean =>
  [gpuOf, systemOf].every(traitOf => traitOf(home) === undefined || traitOf(home) === traitOf(other)) &&
  (home.traits.computeUnits ?? other.traits.computeUnits) === (other.traits.computeUnits ?? home.traits.computeUnits)

/** A lane with another name is a probe only if it took the test over, since one that passed it all along proves nothing. */
function isProbeOf(home: TestRecord, other: TestRecord): boolean {
  if (other.lane === home.lane || !hasHardwareOf(home, other)) return false
  if (isProbeJob(other.job)) return true
  const lastAtHome = home.failures.reduce((last, { run }) => Math.max(last, run), home.passes.findLastIndex(Boolean))
  return home.skippedIn === undefined && other.passes.findIndex(Boolean) > lastAtHome
}

/** Gives each of the records `atHome` the passes of its probes among `all`. A skip at home then stops no count. */
export function withProbes(atHome: TestRecord[], all: TestRecord[]): TestRecord[] {
  const byName = groupBy(all, ({ name }) => name)
  return atHome.map(home => {
    const probes = (byName.get(home.name) ?? []).filter(other => isProbeOf(home, other))
    if (probes.length === 0) return home
    const passes = home.passes.map((count, run) => probes.reduce((sum, probe) => sum + (probe.passes[run] ?? 0), count))
    return { ...home, passes, skippedIn: undefined }
  })
}
