import type { StepOutput } from '../model/reading.ts'
import { PROFILES } from '../profiles/index.ts'

/** The steps that are known to do none of the change's work. A word in a step's name never shows that. */

/** The names that the runner gives to the steps which it adds to a job. */
const RUNNERS_STEP =
  /^(?:Set up (?:job|runner)|(?:Initialize|Stop) containers|Complete (?:job|runner)|Pull \S+[/:]\S+|(?:Pre|Post) .+)$/

/** Actions that fetch sources, tools, caches or credentials. */
const FETCHING_ACTION =
  /^(?:actions\/(?:checkout|cache(?:\/restore)?|download-artifact)|[\w.-]+\/setup-[\w-]+|docker\/login-action|aws-actions\/configure-aws-credentials|dtolnay\/rust-toolchain|Swatinem\/rust-cache|pnpm\/action-setup)@/i
/** Commands that download or install what others have built. */
const FETCHING_COMMAND =
  /^(?:sudo (?:-\S+ )*)?(?:(?:python3? -m |uv )?pip3?|apt(?:-get)?|dnf|yum|apk|brew|choco|conda|(?:micro)?mamba|npm|pnpm|yarn|bundle|rustup|docker|podman|git(?: lfs)?|go mod) (?:-\S+ )*(?:install|ci|add|update|create|download|pull|login|clone|fetch|submodule)\b|^(?:curl|wget) /
const PREPARING_COMMAND = /^(?:$|#|(?:set|cd|mkdir|export|echo|source|tar|unzip) )/

/** Actions that pass on the results of earlier steps, and so fail when those did or left nothing. */
const REPORTING_ACTION =
  /^(?:actions\/upload-artifact|dorny\/test-reporter|mikepenz\/action-junit-report|EnricoMi\/publish-unit-test-result-action(?:\/\w+)*|test-summary\/action|ctrf-io\/github-test-reporter|codecov\/[\w-]+|coverallsapp\/github-action|slackapi\/slack-github-action|[\w.-]+\/flake-triage)@/i

export const isRunnersStep = (name: string): boolean => RUNNERS_STEP.test(name)

/** A step of the workflow has a title in the log, whatever it is named. */
const isAddedByRunner = (name: string, output: StepOutput | undefined): boolean => isRunnersStep(name) && !output?.title

/** The action that a step uses, or the start of its script. Without a log, only a step with no name shows it. */
const titleOf = (name: string, output: StepOutput | undefined): string =>
  output?.title || (name.startsWith('Run ') ? name.slice('Run '.length) : '')

function onlyFetches(script: string[]): boolean {
  const commands = script
    .join('\n')
    .replace(/\\\n/g, ' ')
    .split(/\n|&&|\|\|?|;/)
    .map(command => command.trim())
    .filter(command => !PREPARING_COMMAND.test(command))
  return commands.length > 0 && commands.every(command => FETCHING_COMMAND.test(command))
}

/** Whether a step only prepares the machine or downloads, so that its timeout is the fault of the machine or the network. */
export const onlySetsUp = (name: string, output: StepOutput): boolean =>
  output.sessions.length === 0 &&
  (isAddedByRunner(name, output) ||
    PROFILES.some(({ setUpSteps }) => setUpSteps.includes(name)) ||
    FETCHING_ACTION.test(titleOf(name, output)) ||
    onlyFetches(output.script ?? []))

/** Whether a step only reports or cleans up, so that its failure after another step's is no news. */
export const onlyWindsUp = (name: string, output: StepOutput | undefined): boolean =>
  isAddedByRunner(name, output) || REPORTING_ACTION.test(titleOf(name, output))
