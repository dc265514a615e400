import { basename } from 'node:path'
import { entryOf } from '../model/collections.ts'
import type { Entry } from '../read/tools/launch.ts'
import type { Member, ProcessTree } from './processes/tree.ts'
import { entryListerOf, isEntryRunner, listEntries } from './programs.ts'
import type { Clock } from './progress.ts'

/** How long before a limit a debugger starts: a fiftieth of the limit, within these bounds. */
const LEAD_MS = { least: 1000, most: 15_000 }
const UNIT_MS: Record<string, number> = { '': 1000, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

interface Limit {
  startedAt: number
  limitMs: number
}

/** The limit of a timeout(1) process. Its options may have times too. */
function limitOfTimeout({ argv: [program = '', ...words], seenAt }: Member): Limit[] {
  if (basename(program) !== 'timeout') return []
  const time = words.find(
    (word, at) => !/^-/.test(word) && !/^(?:-[ks]|--kill-after|--signal)$/.test(words[at - 1] ?? '')
  )
  const [, number, unit = ''] = /^([\d.]+)([smhd]?)$/.exec(time ?? '') ?? []
  return Number(number) > 0 ? [{ startedAt: seenAt, limitMs: Number(number) * (UNIT_MS[unit] ?? 0) }] : []
}

/** The time limits that others have set on a command: that of an entry, and that of timeout(1). */
export class KnownLimits {
  private readonly listings = new Map<Member, Promise<Entry[]>>()

  constructor(
    private readonly tree: ProcessTree,
    private readonly cancel: AbortSignal
  ) {}

  /** Whether a limit is about to end a test that has been idle for half of that limit, or for `longMs`. */
  async areAboutToEnd(clock: Clock, longMs: number): Promise<boolean> {
    if (clock.idleMs < LEAD_MS.least) return false
    const ofEntry = clock.limitMs ?? (await this.listedLimitOf(clock))
    const limits = this.tree.alive.flatMap(limitOfTimeout)
    if (ofEntry) limits.push({ startedAt: clock.startedAt, limitMs: ofEntry })
    return limits.some(({ startedAt, limitMs }) => {
      const leadMs = Math.min(LEAD_MS.most, Math.max(LEAD_MS.least, limitMs / 50))
      const leftMs = startedAt + limitMs - performance.now()
      return leftMs > 0 && leftMs <= leadMs && clock.idleMs >= Math.min(limitMs / 2, longMs)
    })
  }

  /** A quiet runner prints no limits, so it is asked for them, once. */
  private async listedLimitOf({ entry }: Clock): Promise<number | undefined> {
    const runner = this.tree.alive.find(({ argv }) => isEntryRunner(argv))
    const program = runner?.origin?.program
    if (entry === undefined || !runner || !program || entryListerOf(program.argv)?.listingDisturbs(program))
      return undefined
    const entries = await entryOf(this.listings, runner, () => listEntries(program, this.cancel).catch(() => []))
    return entries.find(({ name }) => name === entry)?.limitMs
  }
}
