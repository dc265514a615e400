import type { Stall } from '../../model/tests.ts'

/** What a watchdog prints when it stops a silent program. The groups are a number and the first letter of its unit. */
const WATCHDOG =
  /timed out after (\d+) ?([smh])\w* with no output|(?:No output has been received in the last|Too long with no output \(exceeded) (\d+) ?([smh])/
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000 }

export const isWatchdogLine = (line: string): boolean => WATCHDOG.test(line)

/** The silence that a watchdog reports among the lines. */
export function watchdogStall(lines: readonly string[]): Stall | undefined {
  const match = WATCHDOG.exec(lines.findLast(isWatchdogLine) ?? '')
  const [amount, unit = ''] = match?.slice(1).filter(Boolean) ?? []
  const idleMs = Number(amount) * (UNIT_MS[unit] ?? 0)
  return idleMs > 0 ? { idleMs, elapsedMs: idleMs } : undefined
}
