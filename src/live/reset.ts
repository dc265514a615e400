import type { Program } from '../read/tools/launch.ts'
import { UserError } from '../text/errors.ts'
import { clip } from '../text/phrases.ts'
import { redact } from '../text/redact.ts'
import { Log } from './log.ts'
import { shellProgram } from './shell.ts'
import { Supervisor } from './supervisor.ts'
import { watch, type Watched } from './watch.ts'

const SHOWN_LINES = 8

/** The end of what a program printed, fit to be shown. */
export const lastLinesOf = ({ watcher }: Watched): string[] =>
  watcher.output.tail
    .since()
    .filter(line => line.trim() !== '')
    .slice(-SHOWN_LINES)
    .map(line => clip(redact(line), 200))

/**
 * Runs shell text that prepares a launch, in the launch's folder. It is no test: it may be silent for any time, and what
 * it prints stays out of the log, where it would be read as the tests' output.
 */
export async function runPreparation(script: string, { cwd, env }: Program, outer: Supervisor): Promise<Watched> {
  const supervisor = new Supervisor(new Log(false), { dumpAfterMs: outer.limits.dumpAfterMs })
  return supervisor.guard(async () => watch(await shellProgram(script, ['-e'], env, cwd), supervisor))
}

/** Runs the script of `--reset`, if there is one. A launch after a failed reset would mislead, so that is an error. */
export async function resetBefore(launch: Program, script: string | undefined, supervisor: Supervisor): Promise<void> {
  if (!script || !supervisor.mayStartTests) return
  const watched = await runPreparation(script, launch, supervisor)
  if (watched.exitCode !== 0 && supervisor.mayStartTests)
    throw new UserError([`The reset ended with exit code ${watched.exitCode}.`, ...lastLinesOf(watched)].join('\n'))
}
