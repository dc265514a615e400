import type { StepOutput } from '../../model/reading.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { launchedBy } from '../../read/shell/launchers.ts'
import { readScript } from '../../read/shell/read-script.ts'
import { argvOf, commandsOf, isUnreadable } from '../../read/shell/script.ts'
import { fetchesFiles, kindOfAction } from '../../read/tools/known-programs.ts'

/** The steps that are known to do none of the change's work. A word in a step's name never shows that. */

/** The names that the runner gives to the steps which it adds to a job. */
const RUNNERS_STEP =
  /^(?:Set up (?:job|runner)|(?:Initialize|Stop) containers|Complete (?:job|runner)|Pull \S+[/:]\S+|(?:Pre|Post) .+)$/

/** These neither wait nor run any of the project's code. The empty name is that of an assignment. */
const PREPARES = /^(?:|set|cd|mkdir|export|echo|source|tar|unzip)$/

export const isRunnersStep = (name: string): boolean => RUNNERS_STEP.test(name)

/** A step of the workflow has a title in the log, whatever it is named. */
const isAddedByRunner = (name: string, output: StepOutput | undefined): boolean => isRunnersStep(name) && !output?.title

/** The action that a step uses, or the start of its script. Without a log, only a step with no name shows it. */
const titleOf = (name: string, output: StepOutput | undefined): string =>
  output?.title || (name.startsWith('Run ') ? name.slice('Run '.length) : '')

function onlyFetches(script: string[]): boolean {
  const read = readScript(script.join('\n'))
  const commands = commandsOf(read).map(command => launchedBy(argvOf(command))[0] ?? [])
  return (
    !isUnreadable(read) &&
    commands.some(fetchesFiles) &&
    commands.every(argv => fetchesFiles(argv) || PREPARES.test(argv[0] ?? ''))
  )
}

/** Whether a step only prepares the machine or downloads, so that its timeout is the fault of the machine or the network. */
export const onlySetsUp = (name: string, output: StepOutput): boolean =>
  output.sessions.length === 0 &&
  (isAddedByRunner(name, output) ||
    PROFILES.some(({ setUpSteps }) => setUpSteps.includes(name)) ||
    kindOfAction(titleOf(name, output)) === 'fetches' ||
    onlyFetches(output.script ?? []))

/** Whether a step only reports or cleans up, so that its failure after another step's is no news. */
export const onlyWindsUp = (name: string, output: StepOutput | undefined): boolean =>
  isAddedByRunner(name, output) || kindOfAction(titleOf(name, output)) === 'reports'
