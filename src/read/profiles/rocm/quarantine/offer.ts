import { groupBy, unique } from '../../../../model/collections.ts'
import type { Execution } from '../../../../model/execution.ts'
import type { Logs } from '../../../../model/quarantine-list.ts'
import type { Exclusion, QuarantineFacts, Subject } from '../../../../model/report.ts'
import type { Offer } from '../../../tools/commands.ts'
import { loggedJobOf, objectionToName } from './logged-jobs.ts'
import { objectionToNewLabel } from './new-label.ts'
import { keyNameOf, LABEL_PREFIX } from './selection.ts'

/** The block that a summary offers. It is made without the file, so it rests on the logs alone. */

const USUAL_CATEGORIES = ['quick', 'standard', 'comprehensive', 'full']
/** All that the runner accepts. The parser passes over a label that names no category of its file. */
const ALL_CATEGORIES = [...USUAL_CATEGORIES, ...USUAL_CATEGORIES.map(name => `ffm-${name}`)]

export function exclusionOf(
  { test, entry: name }: Subject,
  execution: Execution,
  logs: Logs
): Pick<QuarantineFacts, 'exclusion' | 'objection'> | undefined {
  if (test === null || !name?.endsWith('_suite')) return undefined
  const job = loggedJobOf(execution)
  const { gpu, os } = job
  const entry = job.entries.find(other => other.name === name && other.tests.includes(test))
  if (!entry?.stem) return undefined
  if (!gpu) return undefined
  const isNew = entry.label !== gpu
  const objection =
    objectionToName(test) ?? (isNew ? objectionToNewLabel(entry, job, logs, other => other.name === name) : undefined)
  const categories = unique([...(isNew ? ALL_CATEGORIES : USUAL_CATEGORIES), entry.stem.replace(/.*_/, '')])
  return objection ? { objection } : { exclusion: { gpu, os, categories } }
}

export function exclusionOffer(tests: { test: string; exclusion: Exclusion }[]): Offer {
  const byKey = groupBy(tests, ({ test, exclusion: { gpu, os } }) => {
    const failedOnBoth = tests.some(
      other => other.test === test && other.exclusion.gpu === gpu && other.exclusion.os !== os
    )
    return keyNameOf(gpu, failedOnBoth ? undefined : os)
  })
  const blocks = [...byKey].flatMap(([key, ofKey]) => [
    `  ${key}:`,
    '    test_patterns:',
    ...unique(ofKey.map(({ test }) => `      - "${test}" # link to the ticket`)),
    `    labels: [${unique(ofKey.flatMap(({ exclusion }) => exclusion.categories)).join(', ')}, ${LABEL_PREFIX}${ofKey[0].exclusion.gpu}]`
  ])
  return {
    title: "In the project's test_categories.yaml",
    language: 'yaml',
    text: ['exclude_gpu:', ...blocks].join('\n'),
    note: 'A repeated key replaces the first, and the labels must list every category of the file. `flake-triage quarantine` merges the block and shows which tests it stops. It takes a new build, not a re-run.'
  }
}
