import { referencesOf } from '../../evidence/difference.ts'
import { commandsOf, type ScriptCommand } from '../../evidence/script.ts'
import type { LoggedStep } from '../../model/logged-step.ts'
import { count, quote } from '../../model/phrases.ts'
import type { RedJob } from './doubt.ts'
import { namesChecks, namesHousekeeping } from '../../evidence/kinds-of-work.ts'

/** Commands of the shell and the system that check nothing. */
const TRIVIAL =
  /^(?:\$?\w+=.*|\$[\w:]+|[[\]{}:.]+|echo|printf|cd|pushd|popd|export|unset|set|source|exit|return|true|false|test|trap|for|case|esac|fi|done|then|else|do|mkdir|rm|cp|mv|ln|ls|cat|tee|tail|head|find|touch|chmod|tar|zip|gzip|sleep|wait|kill|pkill|date|env|pwd|which|df|du|free|ulimit|[cs]?cache|ccache|sccache|lcov|genhtml)$/i
const BUILD_COMMAND = /^(?:c?make|ninja|\.\/configure|g\+\+|gcc)$|(?:^|\/|--)build(?:[.:-]\w+)?$/

const textOf = ({ words }: ScriptCommand): string => words.join(' ')
/** The words that say what a command does, without its options and the folders of its paths. */
const purposeOf = ({ words }: ScriptCommand): string =>
  words
    .filter(word => !word.startsWith('-') || /fail.under|check/.test(word))
    .slice(0, 4)
    .map(word => word.replace(/^.*\/(?=.)/, ''))
    .join(' ')

const isWork = (command: ScriptCommand): boolean =>
  !TRIVIAL.test(command.words[0] ?? '') &&
  !namesHousekeeping(purposeOf(command)) &&
  !/\b(?:install|compose (?:up|down|logs))\b/.test(textOf(command))

/** The command that started the step's last test program. The log does not say, so the likeliest is taken. */
function lastTestCommand(work: ScriptCommand[], harnesses: string[]): ScriptCommand | undefined {
  const harness = harnesses.at(-1)
  const byTool =
    harness === undefined
      ? []
      : work.filter(({ words }) =>
          words.some(
            word =>
              word
                .split('/')
                .at(-1)
                ?.replace(/-?\d+$/, '') === harness
          )
        )
  const running = work.filter(
    command => !BUILD_COMMAND.test(command.words[0] ?? '') && !BUILD_COMMAND.test(command.words[1] ?? '-')
  )
  const candidates =
    [
      byTool.length > 0 && byTool,
      running.filter(command => /test|spec/i.test(purposeOf(command)) || command.words[0]?.includes('/')),
      work.filter(command => /test|spec/i.test(purposeOf(command))),
      work.filter(command => namesChecks(purposeOf(command))),
      running
    ].find(commands => commands && commands.length > 0) || []
  const started = byTool.length > 0 ? harnesses.filter(other => other === harness).length : harnesses.length
  return candidates[Math.min(Math.max(1, started), candidates.length) - 1]
}

const canFollow = (failed: ScriptCommand, later: ScriptCommand): boolean =>
  later.branches.every(([statement, branch]) =>
    failed.branches.every(other => other[0] !== statement || other[1] === branch)
  )

/** The commands of the script that the failure of its last test program kept from running. */
function skippedInScript({ script = [], shell = '', harnesses }: LoggedStep): string[] {
  const commands = commandsOf(script, shell)
  const failed = lastTestCommand(commands.filter(isWork), harnesses)
  if (!failed) return []
  const rest = commands.slice(commands.indexOf(failed))
  // A failure skips the rest of its `&&` list, and the script goes on after the list unless it was the list's last command.
  const listEnd = rest.findIndex(({ joinedBy }) => joinedBy !== '&&')
  const exits = failed.joinedBy === '||' && rest[1]?.words[0] === 'exit'
  const stops = failed.stopsScript || exits
  const skipped = rest
    .slice(1, stops ? undefined : listEnd + 1)
    .filter(later => isWork(later) && canFollow(failed, later))
  if (skipped.length === 0) return stops && failed.inLoop ? ["the rest of the script's loop"] : []
  return skipped.map(command => `the command ${quote(textOf(command))}`)
}

/** What the step went on to do when it was green, which also shows what is inside the scripts that it calls. */
function skippedByGreenStep(step: LoggedStep, green: LoggedStep | undefined): string[] {
  if (!green || step.harnesses.length === 0) return []
  const missing = green.harnesses.length - step.harnesses.length
  if (missing > 0) return [count(missing, 'other test program')]
  const wentOn = green.afterTests.length === 0 || green.afterTests.some(hash => step.afterTests.includes(hash))
  return wentOn || missing < 0 ? [] : ['the commands after the tests']
}

/** The commands of a failed step that did not run because its tests failed. */
export function untestedCommands({ execution, failures, context }: RedJob): string[] {
  const step = execution.loggedSteps?.find(({ failed }) => failed)
  if (!step || !failures.some(({ problem }) => problem.test !== null)) return []
  const inScript = skippedInScript(step)
  if (inScript.length > 0) return inScript
  // Other shards run other programs.
  const sameJob = context.evidence.base.map(run => ({
    ...run,
    executions: run.executions.filter(({ job }) => job === execution.job)
  }))
  return skippedByGreenStep(step, referencesOf(step, [execution], sameJob).green[0])
}
