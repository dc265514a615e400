import type { Program } from '../read/tools/launch.ts'
import { NO_TEST_CODE, showsPass } from './filtered.ts'
import { resetBefore } from './reset.ts'
import { runRound } from './resume.ts'
import { isExitCodeExplained } from './retry/clearable.ts'
import { retry } from './retry/retry.ts'
import { startOf } from './retry/same-start.ts'
import type { Supervisor } from './supervisor.ts'

export const MOST_RETRIES = 100

/** Runs a command, finishes what hangs and crashes cut short, and retries. Returns the exit code. */
export async function run(program: Program, retries: number, supervisor: Supervisor): Promise<number> {
  const { log } = supervisor
  const exitCode = await supervisor.guard(async () => {
    supervisor.mayRetry = retries > 0
    await resetBefore(program, supervisor.reset, supervisor)
    if (!supervisor.mayStartTests) return 1
    const start = retries > 0 ? await startOf(program, supervisor.cancel) : undefined
    const round = await runRound(program, supervisor)
    supervisor.unexplainedCode = round.all.find(
      part => part.exitCode !== 0 && part.stops.length === 0 && !isExitCodeExplained(part)
    )?.exitCode
    if (round.exitCode !== round.first.exitCode)
      log.mark({ kind: 'stands', code: round.exitCode }, { note: 'The command passed, but the resumed tests did not.' })
    if (round.exitCode === 0 && supervisor.needsPass && !round.all.some(({ watcher }) => showsPass(watcher.output))) {
      log.aside('The output shows no test that passed. The filter may match none, or the test may be skipped.')
      return NO_TEST_CODE
    }
    if (round.exitCode === 0 || !start || !supervisor.mayStartTests) return round.exitCode
    if (await supervisor.attempt(() => retry(round, retries, start, supervisor))) return 0
    log.mark({ kind: 'stands', code: round.exitCode }, { note: 'The retries did not clear the failure.' })
    return round.exitCode
  })
  if (log.imitated)
    log.aside('The command printed lines that look like marks, so a triage will trust none.', { kind: 'imitated' })
  return supervisor.cancelCode ?? exitCode
}
