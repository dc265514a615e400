import type { TestCommand } from '../../read/tools/commands.ts'
import { shellLine } from './shell-line.ts'

/** The lines that people are shown. flake-triage does the checks that a plain shell needs a long line for. */

/** The tool's own command, which may pass without running a test. */
export function bareLine(
  { words, folder, variables = {}, unset = [] }: TestCommand,
  wrapper?: string[]
): string | undefined {
  const kept = Object.entries(variables).filter(([name]) => !unset.includes(name))
  return shellLine({ words, folder, variables: Object.fromEntries(kept) }, wrapper)
}

/** Fails if no test runs, and stops a hang after `stallMinutes`. It uses `run` only if the tool does not see to that. */
export function shortLine(command: TestCommand, stallMinutes?: number): string | undefined {
  const options = [
    ...(command.ranMark || command.unset ? ['--filtered'] : []),
    ...(stallMinutes === undefined ? [] : ['--stall', `${stallMinutes}m`])
  ]
  return bareLine(command, options.length > 0 ? ['flake-triage', 'run', ...options, '--'] : undefined)
}

/** `stress` itself refuses a command that runs no test. */
export function stressLine(command: TestCommand): string | undefined {
  const round = bareLine(command)
  return round && shellLine({ words: ['flake-triage', 'stress', round] })
}
