import type { Execution } from '../../model/execution.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import { anyOf } from '../../text/any-of.ts'
import { argvOf, commandsOf } from '../../read/shell/script.ts'
import { declaredNameOf, isRunOf } from '../facts/jobs.ts'
import { scriptOfStep } from './step-script.ts'
import { isHarmlessByName } from './steps.ts'

const BRIEF_MS = 5 * 60_000
// prettier-ignore
const ROLL_UP_NAME = anyOf({ flags: 'i' }, [
  anyOf({ before: /(?:^|[\s_-])/, after: /$/ }, [
    [/(?:ci|workflow|pipeline|checks?|jobs?|tests?|build|pr|merge)[\s_-](?:summary|status|results?|gate|ok|success|passed|complete)/, 'CI summary'],
    [/roll-?up/, 'Linux roll-up'],
    [/alls?[\s_-](?:green|checks|jobs|tests|builds)(?:[\s_-]\w+)?/, 'all-green'],
    [/required[\s_-]checks?/, 'Required checks'],
    [/status[\s_-]check/, 'Status check']
  ]),
  [/^(?:summary|status|conclusion|results?|gate|required|ci|done|end|finish(?:ed)?|final|success|all good)$/, 'conclusion']
])
const failureOf = (things: string): RegExp =>
  new RegExp(
    String.raw`\b(?:following|some|a|at least one|one or more|required|dependent|upstream|needed) (?:of the )?(?:\w+ ){0,3}(?:${things})\b.{0,40}\b(?:fail|did not|cancel|not succe)|\bfailed (?:${things}):`,
    'i'
  )
const JOBS_FAILED = failureOf('jobs?')
const NEEDED_JOBS = /\b(?:required|dependent|upstream|needed|CI) jobs?\b/i
/** A linter may say this too, so it counts only from a script that runs no program. */
const CHECKS_FAILED = failureOf('checks?|tests?|builds?|dependencies')
const READS_RESULTS =
  /(?:\b(?:success|failure|cancelled|needs|results?)|_results?)\b(?![/-]|\.(?:json|xml|txt|log|csv)\b)/i
/** A name that a roll-up may have, and so may a job that does all the work itself. */
const RUNS_ALL = /\brun\b|all[ _-](?:tests|builds)$/i
/** Words in a script that sums up a workflow. */
const SUMS_UP = /summary|conclusion|workflow|roll-?up|(?:job|ci)s?[_-]status|check[_-]jobs|\bgh (?:run|api)\b/i
const ROLL_UP_ACTION = /^\S+\/\S*(?:alls?-green|workflow-conclusion|wait-for-(?:jobs|status))\S*@/
const SHELL_ONLY = /^(?:|\[\[?|\(\(|:|case|break|continue|echo|printf|exit|set|test|true|false|jq|grep|tr|read|cat)$/
/** The step of a roll-up that runs when all is well. */
const REPORTS_SUCCESS = /^Run (?:echo|exit 0|true)\b|pass|succe|status|result|summary|green|\bok\b/i
const OWN_ERROR = /\w(?:Error|Exception)\b|command not found|no such file/i

/** A job's name beside GitHub's word for its result, or a sentence that says so. */
const RESULT_OF_JOB =
  /^\W*(.{1,200}?)["'`]?(?::| =| ->| →) +(?:failure|cancelled)\W*$|^\W*[Jj]ob ["'`]?(.{1,200}?)["'`]? (?:has )?failed\W*$/

function namesRedJob(printed: string, redJobs: string[]): boolean {
  const names = printed
    .split('\n')
    .flatMap(line => RESULT_OF_JOB.exec(line)?.slice(1).find(Boolean)?.toLowerCase() ?? [])
  return names.some(name => redJobs.some(job => isRunOf(name, job.toLowerCase())))
}

/** Whether the text has the name of a red job, or of the job that called it, however its words are joined. */
function mentionsRedJob(printed: string, redJobs: string[]): boolean {
  const spaced = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^a-z\d]+/g, ' ')
      .trim()} `
  const listed = spaced(
    printed
      .split(/fail\w*/i)
      .slice(1)
      .join(' ')
  )
  return redJobs.some(job => listed.includes(spaced(declaredNameOf(job))))
}

function stepReadsResults(step: LoggedStep, job: string, message: string, redJobs: string[]): boolean {
  const { title, signs, script = [] } = step
  if (signs.some(({ location, text }) => location ?? OWN_ERROR.test(text))) return false
  const printed = [message, ...signs.map(({ text }) => text)].join('\n')
  if (ROLL_UP_ACTION.test(title) || namesRedJob(printed, redJobs)) return true
  const programs = commandsOf(scriptOfStep(step).script).map(command => argvOf(command)[0] ?? '')
  const hasRollUpName = ROLL_UP_NAME.test(job.split(' / ').at(-1) ?? '')
  const runsProgram = programs.length === 0 || programs.some(program => !SHELL_ONLY.test(program))
  // A program may speak of its own jobs, such as those of a build or a queue. So it takes further signs that it means
  // the workflow's jobs.
  const meansJobsOfRun = (): boolean =>
    !runsProgram ||
    READS_RESULTS.test(script.join('\n')) ||
    SUMS_UP.test(script.join('\n')) ||
    (hasRollUpName && !RUNS_ALL.test(job)) ||
    NEEDED_JOBS.test(printed) ||
    mentionsRedJob(printed, redJobs)
  if (JOBS_FAILED.test(printed) && meansJobsOfRun()) return true
  if (runsProgram) return false
  if (READS_RESULTS.test(script.join('\n')) || CHECKS_FAILED.test(printed)) return true
  // A bare `exit 1` has its test in the step's `if`, which the log does not show.
  return hasRollUpName && programs.every(program => /^(?:echo|exit|false)$/.test(program))
}

/** Whether all that a red job did was to read the results of other jobs. Its name alone never shows that. */
export function onlyReadResults(execution: Execution, redJobs: string[]): boolean {
  const { job, startedAt, completedAt, loggedSteps = [], steps, causes } = execution
  const failed = loggedSteps.filter(step => step.failed)
  const message = causes.map(({ failure }) => failure.message).join('\n')
  const skippedWork = steps.some(
    ({ name, conclusion }) =>
      conclusion === 'skipped' && !REPORTS_SUCCESS.test(name) && !isHarmlessByName(name, execution)
  )
  return (
    completedAt - startedAt <= BRIEF_MS &&
    !skippedWork &&
    // A step that was allowed to fail is the job's own work, even if a later step only reads its result.
    loggedSteps.every(step => step.failed || !step.exitCode) &&
    failed.length > 0 &&
    causes.every(({ failure }) => !failure.location) &&
    failed.every(step => stepReadsResults(step, job, message, redJobs))
  )
}
