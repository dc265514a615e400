import type { Program } from '../tools/launch.ts'
import { runRound } from './resume.ts'
import { retry } from './retry.ts'
import type { Supervisor } from './supervisor.ts'

export const MOST_RETRIES = 100

/** Runs a command, finishes what hangs and crashes cut short, and retries. Returns the exit code. */
export async function run(program: Program, retries: number, supervisor: Supervisor): Promise<number> {
  const { log } = supervisor
  const exitCode = await supervisor.guard(async () => {
    const round = await runRound(program, supervisor)
    if (round.exitCode === 0 || retries === 0 || !supervisor.mayStartTests) return round.exitCode
    if (await supervisor.attempt(() => retry(round, retries, supervisor))) return 0
    log.mark({ kind: 'stands', code: round.exitCode }, { note: 'The retries did not clear the failure.' })
    return round.exitCode
  })
  if (log.imitated)
    log.aside('The command printed lines that look like marks, so a triage will trust none.', { kind: 'imitated' })
  return supervisor.cancelCode ?? exitCode
}
