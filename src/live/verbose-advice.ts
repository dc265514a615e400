import { list } from '../text/phrases.ts'
import type { Output } from '../read/console/output.ts'
import { toolNamed, TOOLS, traitsOf } from '../read/tools/index.ts'
import type { Tool } from '../read/tools/tool.ts'
import type { ProcessTree } from './processes/tree.ts'

const verboseOptionOf = ({ name, launcher, entries }: Tool, given: string[]): string[] => {
  const option = (launcher ?? entries)?.verboseOption
  return option && !given.includes(option.split(' ')[0] ?? '') ? [`${option} to ${name}`] : []
}

/** Whether the output has named a single test that is running or has passed. */
export function showsTests(output: Output): boolean {
  const entries = output.inFlight().flatMap(({ inner }) => inner ?? [])
  return [output, ...entries].some(
    shown =>
      shown.inFlight().some(({ inner }) => !inner) ||
      shown.testAttempts.some(({ status, session }) => status === 'passed' && !traitsOf(session).runsPrograms)
  )
}

/** A sentence with the options that would make the command name its tests. Empty if none is known. */
export function verboseAdvice(output: Output, tree: ProcessTree): string {
  const seen = TOOLS.filter(tool => output.sessions.some(({ harness }) => toolNamed(harness) === tool))
  const given = tree.history.flatMap(({ argv }) => argv)
  const isVerbose = ({ launcher, entries }: Tool): boolean => {
    const driver = entries ?? launcher
    const option = driver?.verboseOption?.split(' ')[0] ?? ''
    return tree.history.some(({ argv }) => argv.includes(option) && driver?.recognises?.(argv))
  }
  if (seen.length === 0 && TOOLS.some(isVerbose))
    return "To watch each test, let its tool's output through unbuffered, as with python -u."
  const options = (seen.length > 0 ? seen : TOOLS).flatMap(tool => verboseOptionOf(tool, given))
  return options.length > 0 ? `To watch each test, add ${list(options).replace(' and ', ' or ')}.` : ''
}
