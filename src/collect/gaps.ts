import { byText } from '../model/collections.ts'
import { messageOf, UserError } from '../model/errors.ts'
import type { Gap } from '../model/execution.ts'
import { redact } from '../model/secrets.ts'

/** Collects what could not be read. */
export class Gaps {
  private readonly found = new Map<string, Gap>()

  add(what: string, why: string): void {
    this.found.set(what, { what: redact(what), why: redact(why) })
  }

  /** Returns the work's result. If it fails, notes a gap and returns undefined, except that a `UserError` is thrown on. */
  async around<T>(what: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (error instanceof UserError) throw error
      this.add(what, messageOf(error))
      return undefined
    }
  }

  /** In an order that does not depend on which download ended first. */
  list(): Gap[] {
    return [...this.found.values()].sort((a, b) => byText(a.what, b.what))
  }
}
