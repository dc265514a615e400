import { groupBy } from '../../../model/collections.ts'
import type { Candidate } from '../../../model/quarantine-list.ts'
import type { Offer } from '../../tools/commands.ts'
import { exclusionsOf, keyOf, objectionTo } from './quarantine-key.ts'

const USUAL_CATEGORIES = 'quick, standard, comprehensive, full'

/** The block for test_categories.yaml, if all the tests ran in suites that such a file defines. */
export function quarantineOffer(candidates: Candidate[]): Offer | undefined {
  if (candidates.some(candidate => !candidate.subject.entry || objectionTo(candidate))) return undefined
  const blocks = [...groupBy(exclusionsOf(candidates), keyOf)].flatMap(([key, exclusions]) => [
    `  ${key}:`,
    '    test_patterns:',
    ...exclusions.map(({ test }) => `      - "${test}"`),
    `    labels: [${USUAL_CATEGORIES}, ex_gpu_${exclusions[0].family}]`
  ])
  return {
    title: "In the project's test_categories.yaml",
    language: 'yaml',
    text: ['exclude_gpu:', ...blocks].join('\n'),
    note: 'A repeated key replaces the first, and the labels must list every category of the file; flake-triage quarantine makes the edit with both in mind. It takes a new build, not a re-run.'
  }
}
