import { ENTRY_START_LINE, SANITIZER_LINE, SEED_LINE, TIME_LIMIT_LINE } from '../../read/tools/retry-signs.ts'
import { FAILED_TARGET } from '../../read/tools/wrapper-echoes.ts'

const MOST_SEEDS = 1000

/** What any line of a run may tell about whether a retry can clear its failure. */
export class RetryClues {
  sawSanitizer = false
  sawTimeLimit = false
  readonly seeds = new Set<string>()
  /** In the order of their starts. */
  readonly entries = new Set<string>()
  /** The first two lines in which make reports a failed target. One may stand inside a test, where no sign is looked for. */
  readonly failedTargets = new Set<string>()

  read(line: string): void {
    this.sawSanitizer ||= SANITIZER_LINE.test(line)
    this.sawTimeLimit ||= TIME_LIMIT_LINE.test(line)
    if (this.failedTargets.size < 2 && FAILED_TARGET.test(line)) this.failedTargets.add(line)
    const seed = this.seeds.size < MOST_SEEDS ? SEED_LINE.exec(line)?.[1] : undefined
    if (seed) this.seeds.add(seed)
    const entry = ENTRY_START_LINE.exec(line)?.[1]
    if (entry) this.entries.add(entry)
  }
}
