import type { Execution, SkippedJob } from '../../model/execution.ts'
import type { DeclaredJob } from '../../model/run.ts'
import type { Source } from '../sources/source.ts'

/** For other events, the workflow file that ran is not the one in the run's commit. */
const RUNS_OWN_FILE = ['pull_request', 'push', 'merge_group', 'schedule', 'workflow_dispatch']

/**
 * The jobs of the run's workflow file, if a failure was followed by skipped work. A file that cannot be fetched is no
 * gap: that work is then unknown, and blocks.
 */
export async function readWorkflowPlan(
  source: Source,
  failing: Execution[],
  skippedJobs: SkippedJob[]
): Promise<DeclaredJob[] | undefined> {
  const { target: run } = source
  const skipsWork = ({ steps }: Execution): boolean =>
    skippedJobs.length > 0 || steps.some(({ conclusion }) => conclusion === 'skipped')
  if (!run.workflowFile || !RUNS_OWN_FILE.includes(run.event) || !failing.some(skipsWork)) return undefined
  // A pull request runs the workflow of its merge with the base.
  const sha = failing.findLast(({ mergeCommit }) => mergeCommit)?.mergeCommit ?? run.sha
  try {
    const text = await source.file({ ...run, sha }, `.github/workflows/${run.workflowFile}`)
    return text === undefined ? undefined : (await import('./workflow-file.ts')).parseWorkflowJobs(text, run)
  } catch {
    return undefined
  }
}
