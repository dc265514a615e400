import type { ExecutionSummary, Subject } from '../../model/report.ts'
import type { Offer } from '../../tools/commands.ts'
import { gtestPattern } from '../../tools/gtest/commands.ts'

const CATEGORIES = 'quick, standard, comprehensive, full'

/** ROCm's runner picks a label by the GPU family of the job, never by the architecture of the host. */
function rocmKey({ job, gpuLabel, traits }: ExecutionSummary): { family: string; os: string } | undefined {
  const family = gpuLabel?.replace('ex_gpu_', '') ?? /\bgfx[\da-f]+X?/.exec(job)?.[0]
  const os = traits.os ?? /windows|linux/i.exec(job)?.[0].toLowerCase()
  return family ? { family, os: os === 'windows' || os === 'linux' ? `_${os}` : '' } : undefined
}

export function quarantineOffer(subjects: Subject[], executions: Map<number, ExecutionSummary>): Offer | undefined {
  const families = new Map<string, { systems: Set<string>; patterns: Set<string> }>()
  for (const subject of subjects) {
    const failed = executions.get(
      subject.executions.findLast(({ result }) => result === 'failed' || result === 'retried')?.id ?? NaN
    )
    const key = failed && subject.harness === 'gtest' && subject.entry?.endsWith('_suite') ? rocmKey(failed) : undefined
    if (!key) return undefined
    const block = families.get(key.family) ?? { systems: new Set(), patterns: new Set() }
    block.systems.add(key.os)
    block.patterns.add(gtestPattern(subject.test ?? '').replaceAll('?', '*'))
    families.set(key.family, block)
  }
  const blocks = [...families].flatMap(([family, { systems, patterns }]) => [
    `  exclude_gpu_${family}${systems.size === 1 ? [...systems].join('') : ''}:`,
    '    test_patterns:',
    ...[...patterns].map(pattern => `      - "${pattern}"`),
    `    labels: [${CATEGORIES}, ex_gpu_${family}]`
  ])
  return {
    title: "In the project's test_categories.yaml",
    language: 'yaml',
    text: ['exclude_gpu:', ...blocks].join('\n'),
    note: 'Merge it into keys that exist, since a repeated key replaces the first, and list every category that the file defines. The file is read at configure time, so it takes a new build, not a re-run.'
  }
}
