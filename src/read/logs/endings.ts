import type { Ending } from '../../model/reading.ts'
import { startingWithAny } from '../../text/any-of.ts'

export interface EndingRow {
  /** Anchored at the line's start. The first group captures the exit code. */
  pattern: RegExp
  ending: Ending
  /** It is the last line of the whole job. */
  endsJob?: boolean
  example: string
}

/** The errors with which the runners of GitHub and Azure end a step, without their `##[error]`. */
// prettier-ignore
export const RUNNER_ENDINGS: readonly EndingRow[] = [
  { ending: 'failed', pattern: /^(?:Process completed with exit code|(?:Bash|PowerShell|Cmd\.exe) exited with code|Error: failed to run script step: .*exit code) '?(-?\d+)/, example: 'Process completed with exit code 1.' },
  { ending: 'timeout', pattern: /^The (?:action|background step|task) (?:'.*' )?has timed out/, example: "The background step 'Serve' has timed out after 5 minutes." },
  { ending: 'runner-lost', pattern: /^The runner has received a shutdown signal/, example: 'The runner has received a shutdown signal.' },
  { ending: 'cancelled', pattern: /^The [Oo]peration (?:was|will be) canceled\./, example: 'The operation was canceled.' }
]

/** How the logs of other services end, and a browser's copy of GitHub's. */
// prettier-ignore
export const OTHER_ENDINGS: readonly EndingRow[] = [
  ...RUNNER_ENDINGS.map(row => ({ ...row, pattern: new RegExp(`^Error: ${row.pattern.source.slice(1)}`), example: `Error: ${row.example}` })),
  // Jenkins
  { ending: 'timeout', pattern: /^(?:Build timed out \(after|Cancelling nested steps due to timeout)/, example: 'Cancelling nested steps due to timeout' },
  { ending: 'failed', pattern: /^(?:ERROR: script returned exit code (\d+)|Build step '.*' marked build as failure)/, example: 'ERROR: script returned exit code 2' },
  { ending: 'cancelled', pattern: /^Aborted by \S/, example: 'Aborted by admin' },
  { ending: 'ok', endsJob: true, pattern: /^Finished: SUCCESS$/, example: 'Finished: SUCCESS' },
  { ending: 'failed', endsJob: true, pattern: /^Finished: (?:FAILURE|UNSTABLE)$/, example: 'Finished: FAILURE' },
  { ending: 'cancelled', endsJob: true, pattern: /^Finished: ABORTED$/, example: 'Finished: ABORTED' },
  // Travis
  { ending: 'failed', pattern: /^The command ".*" (?:failed and )?exited with ([1-9]\d*)(?:\.| during .*)$/, example: 'The command "make check" exited with 2.' },
  { ending: 'timeout', endsJob: true, pattern: /^(?:No output has been received in the last|The job exceeded the maximum time limit)/, example: 'No output has been received in the last 10m0s, this potentially indicates a stalled build' },
  { ending: 'ok', endsJob: true, pattern: /^Done\. Your build exited with 0\.$/, example: 'Done. Your build exited with 0.' },
  { ending: 'failed', endsJob: true, pattern: /^(?:Done\. Your build exited with (\d+)|Your build has been stopped)\.$/, example: 'Done. Your build exited with 1.' },
  // Buildkite
  { ending: 'failed', pattern: /^(?:🚨 )?Error: The command exited with status (-?\d+)/, example: '🚨 Error: The command exited with status 1' },
  // GitLab
  { ending: 'timeout', endsJob: true, pattern: /^ERROR: Job failed: execution took longer than/, example: 'ERROR: Job failed: execution took longer than 1h0m0s seconds' },
  { ending: 'failed', endsJob: true, pattern: /^ERROR: Job failed(?:: .{0,40}exit (?:code|status) (\d+))?/, example: 'ERROR: Job failed: exit code 1' },
  { ending: 'ok', endsJob: true, pattern: /^Job succeeded$/, example: 'Job succeeded' },
  // CircleCI and Taskcluster
  { ending: 'failed', pattern: /^Exited with code (?:exit status )?([1-9]\d*)$/, example: 'Exited with code exit status 1' },
  { ending: 'timeout', pattern: /^(?:Too long with no output|\[taskcluster:error\] Task (?:aborted - max run time|timeout after))/, example: 'Too long with no output (exceeded 10m0s): context deadline exceeded' }
]

export const ANY_OTHER_ENDING = startingWithAny(OTHER_ENDINGS.map(({ pattern }) => pattern))

/** The marks with which Travis, GitLab and Buildkite fold and time parts of a log. Output may follow on their line. */
export const FOLD_MARKS =
  /^(?:travis_(?:fold|time):(?:start|end):\S*|section_(?:start|end):\d+:\S+|\^\^\^ \+\+\+$|~~~ Running .* hook$)/

/** A line of GitHub, Travis, GitLab or Jenkins. They mark the end of every job, so a log without that mark is cut. */
export const MARK_OF_SERVICE =
  /^(?:Current runner version: |travis_(?:fold|time):|section_(?:start|end):|Running with gitlab-runner |\[Pipeline\] |Started by (?:user|timer|upstream project|an SCM change)\b)/

export interface FoundEnding extends EndingRow {
  exitCode: number | undefined
}

export function findEnding(rows: readonly EndingRow[], line: string): FoundEnding | undefined {
  for (const row of rows) {
    const match = row.pattern.exec(line)
    if (match) return { ...row, exitCode: match[1] ? Number(match[1]) : undefined }
  }
  return undefined
}
