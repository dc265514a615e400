import type { Finding } from '../model/report.ts'
import { PROFILES } from '../profiles/index.ts'
import { ENTRY_RUNNER, toolNamed } from '../tools/index.ts'

function testCommand({ subjects: [subject], seed, suspects }: Finding): string {
  if (!subject?.test) return ''
  const { test, harness, entry } = subject
  const entryCommand = entry && ENTRY_RUNNER.commands?.select({ test: entry, suspects: [] })
  return toolNamed(harness)?.commands?.select({ test, suspects, seed, entryCommand }) ?? entryCommand ?? ''
}

/** Commands that run the failure again: the job's own for the same shard, and the test's with its order and seed. */
export function reproduceCommands(finding: Finding): string[] {
  const ofMachines = ['rate-limit', 'infrastructure', 'slow-runner'].includes(finding.verdict)
  return ofMachines
    ? []
    : [...PROFILES.map(profile => profile.reproduceJob(finding.reproduce ?? '')), testCommand(finding)].filter(Boolean)
}
