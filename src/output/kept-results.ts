import { LIMITS } from '../model/limits.ts'

/** A cheap hash of a few characters, which rules out most names before the slower lookup of the whole name. */
const cheapHash = (name: string): number =>
  (name.length << 21) ^
  (name.charCodeAt(name.length - 1) << 14) ^
  (name.charCodeAt(name.length - 2) << 7) ^
  name.charCodeAt(name.length >> 1)

/** Counts the results that one log has kept so far, so that limits can bound its memory. */
export class KeptResults {
  passes = 0
  failures = 0
  sessions = 0
  private readonly failedNames = new Set<string>()
  private readonly failedHashes = new Set<number>()

  constructor(readonly namedPasses: number = LIMITS.namedPasses) {}

  noteFailure(name: string): void {
    this.failedNames.add(name)
    this.failedHashes.add(cheapHash(name))
  }

  hasFailed(name: string): boolean {
    return this.failedHashes.has(cheapHash(name)) && this.failedNames.has(name)
  }
}
