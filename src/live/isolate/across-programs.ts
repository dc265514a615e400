import { isDeepStrictEqual } from 'node:util'
import type { Program } from '../../read/tools/launch.ts'
import { inScratch, isEntryRunner, listEntries, listTests, recognise } from '../programs.ts'
import { programsInScript } from '../read-script.ts'
import { scriptOf, shellLine } from '../shell.ts'
import type { Suite } from '../suite.ts'
import { diagnose, type Diagnosis } from './search.ts'

/** Looks for a polluter in the programs that a command runs before the test's own. It can only have left a file. */

/** One of the programs of a command. */
interface Step {
  name: string
  program: Program
}

/** The test that fails, in its program. */
export interface Victim {
  suite: Suite
  /** The program that runs only that test. */
  alone: Program
  /** Resets, runs the programs in turn and then the test alone. Tells whether the test failed. */
  failsAfter(programs: Program[]): Promise<boolean>
}

/** A runner's entries, or the test programs of a plain script, in their order. */
async function stepsOf(command: Program, cancel: AbortSignal): Promise<Step[]> {
  if (isEntryRunner(command.argv)) return listEntries(command, cancel)
  const steps: Step[] = []
  for (const program of await programsInScript(command))
    if (isEntryRunner(program.argv)) for (const entry of await listEntries(program, cancel)) steps.push(entry)
    else if (await recognise(program)) steps.push({ name: scriptOf(program.argv), program })
  return steps
}

/** The tests of one program that are to blame, with a program that runs just them. */
async function testsToBlame(step: Step, victim: Victim, cancel: AbortSignal): Promise<Step[] | undefined> {
  const known = await recognise(step.program)
  const tests = known ? await listTests(known, undefined, cancel) : []
  if (!known || tests.length === 0) return undefined
  if (tests.length === 1) return tests.map(name => ({ name, program: step.program }))
  const { launcher } = known.tool
  const { polluters } = await diagnose(tests, [], {
    whole: () => victim.failsAfter([step.program]),
    after: chosen =>
      inScratch(async (scratch, prepare) => {
        const subset = { tests: tests.filter(test => chosen.includes(test)), scratch }
        return victim.failsAfter(chosen.length > 0 ? [await prepare(launcher.select(step.program, subset))] : [])
      })
  })
  const program = launcher.select(step.program, { tests: polluters })
  return polluters.length > 0 ? polluters.map(name => ({ name, program })) : undefined
}

/** Undefined unless the test fails after the earlier programs. */
export async function searchAcrossPrograms(
  command: Program,
  victim: Victim,
  suspects: string[],
  cancel: AbortSignal
): Promise<(Diagnosis & { command: string }) | undefined> {
  const steps = await stepsOf(command, cancel)
  const place = steps.findIndex(({ program }) => isDeepStrictEqual(program.argv, victim.suite.program.argv))
  const earlier = steps.slice(0, Math.max(0, place))
  const named = (names: string[]): Step[] => earlier.filter(({ name }) => names.includes(name))
  const after = (names: string[]): Promise<boolean> => victim.failsAfter(named(names).map(({ program }) => program))
  const names = earlier.map(({ name }) => name)
  if (earlier.length === 0 || !(await after(names))) return undefined

  const { verdict, polluters } = await diagnose(names, suspects, { after, whole: () => after(names) })
  const [first, second] = named(polluters)
  const blamed = (first && !second && (await testsToBlame(first, victim, cancel))) || named(polluters)
  const programs = [...new Set(blamed.map(({ program }) => program)), victim.alone]
  const line = verdict === 'order-dependent' && !first ? shellLine(command) : programs.map(shellLine).join('; ')
  return { verdict, polluters: blamed.map(({ name }) => name), command: line }
}
