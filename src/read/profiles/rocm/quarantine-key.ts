import { groupBy, unique } from '../../../model/collections.ts'
import type { Candidate } from '../../../model/quarantine-list.ts'
import type { ExecutionSummary } from '../../../model/report.ts'
import { jobNames } from './job-names.ts'

/** A test to exclude under `exclude_gpu` in test_categories.yaml. */
export interface Exclusion {
  test: string
  family: string
  /** The systems that it failed on. Both, if a log does not tell. */
  systems: string[]
}

export const SYSTEMS = ['linux', 'windows']

export const keyOf = ({ family, systems }: Exclusion): string =>
  `exclude_gpu_${family}${systems.length === 1 ? `_${systems.join('')}` : ''}`

/** ROCm's runner picks a label by the GPU family of the job, so the key for a gfx1201 host is gfx120X. */
function familyOf({ subject, execution }: Candidate): string | undefined {
  const picked = execution?.gpuLabel?.replace('ex_gpu_', '') ?? /_(gfx[\da-fX]+)_suite$/.exec(subject.entry ?? '')?.[1]
  const gpu = subject.job.match(jobNames.gpu)?.[0] ?? execution?.traits.architecture
  const family = picked ?? (gpu && jobNames.gpuFamily(gpu).replace(/x$/, 'X'))
  return family && /^gfx[\da-fX]+$/.test(family) ? family : undefined
}

function systemsOf(execution: ExecutionSummary | undefined): string[] {
  const os = execution?.traits.os ?? /windows|linux/i.exec(execution?.job ?? '')?.[0].toLowerCase() ?? ''
  return SYSTEMS.includes(os) ? [os] : SYSTEMS
}

/** Why test_categories.yaml cannot exclude a test, if it cannot. */
export function objectionTo(candidate: Candidate): string | undefined {
  const { harness, entry = '_suite' } = candidate.subject
  if (harness !== 'gtest' || !entry.endsWith('_suite')) return 'it is no GoogleTest case of a category suite'
  // One pattern with another character makes ROCm's parser reject the whole file.
  if (!/^[\w./]+$/.test(candidate.test)) return 'its name has a character that the file does not allow'
  return familyOf(candidate) ? undefined : 'the log does not show the GPU family'
}

/** One exclusion for each test and GPU family. */
export function exclusionsOf(candidates: Candidate[]): Exclusion[] {
  return [...groupBy(candidates, candidate => `${familyOf(candidate)} ${candidate.test}`).values()].map(group => ({
    test: group[0].test,
    family: familyOf(group[0]) ?? '',
    systems: unique(group.flatMap(({ execution }) => systemsOf(execution)))
  }))
}
