import type { CommitRange } from '../../model/commits.ts'
import type { Execution } from '../../model/execution.ts'
import { argvOf, commandsOf } from '../../read/shell/script.ts'
import { kindOf, programName } from '../work/command-kinds.ts'
import { scriptOfStep } from '../work/step-script.ts'
import { fromCheckoutRoot } from './checkout-paths.ts'
import { hasPlaceholder, shellLine } from './shell-line.ts'
import { bareLine } from './short-line.ts'
import { testCommand, type FailedTest } from './test-command.ts'

/** The job's build commands as one line. Undefined if it has none, or if they depend on a folder or on variables. */
function buildOf({ loggedSteps = [] }: Execution): string | undefined {
  const upToFailure = loggedSteps.slice(0, loggedSteps.findIndex(({ failed }) => failed) + 1)
  const building = upToFailure
    .filter(({ script }) => script)
    .map(step => commandsOf(scriptOfStep(step).script))
    .filter(commands => commands.some(command => kindOf(command) === 'build'))
    .flat()
  const builds = building.filter(command => kindOf(command) === 'build').map(argvOf)
  const isPlain = !building.some(command => /^(?:cd|pushd)$/.test(programName(command))) && !/[$`]/.test(String(builds))
  const lines = builds.map(words => shellLine(fromCheckoutRoot({ words })))
  return isPlain && lines.length > 0 && lines.every(Boolean) ? lines.join(' && ') : undefined
}

/** The line that searches a range for the commit that broke a test, or else the build. */
export function bisectCommand(
  { good, bad }: CommitRange,
  failed: FailedTest | undefined,
  execution: Execution
): string | undefined {
  // A clone may lack a pull request's commit, and only a full hash can be fetched.
  const start = ['flake-triage', 'bisect', '--good', good, '--bad', bad]
  const build = buildOf(execution)
  if (!failed) return build && shellLine({ words: [...start, '--', 'sh', '-c', build] })
  const command = testCommand(failed)
  if (!command) return undefined
  const stall = failed.stallMinutes === undefined ? [] : ['--stall', `${failed.stallMinutes}m`]
  const options = [...(build ? ['--build', build] : []), ...stall, '--test', failed.test, '--']
  if (!command.folder) return bareLine({ ...command, words: [...start, ...options, ...command.words] })
  // The folder must be the one in bisect's own work tree.
  const line = hasPlaceholder(command) ? undefined : bareLine(command)
  return line && shellLine({ words: [...start, ...options, 'sh', '-c', line] })
}
