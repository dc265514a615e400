import { OutOfBudget } from '../github/budget.ts'
import { byText, groupBy } from '../model/collections.ts'
import { messageOf, UserError } from '../text/errors.ts'
import type { Gap } from '../model/execution.ts'
import { number } from '../text/phrases.ts'
import { redact } from '../text/redact.ts'

/** Collects what could not be read. */
export class Gaps {
  private readonly found = new Map<string, Gap>()
  /** The reasons that say that a budget ran out. */
  private readonly spent = new Set<string>()

  add(what: string, why: string): void {
    this.found.set(what, { what: redact(what), why: redact(why) })
  }

  /** Returns the work's result. If it fails, notes a gap and returns undefined, except that a `UserError` is thrown on. */
  async around<T>(what: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (error instanceof UserError) throw error
      if (error instanceof OutOfBudget) this.spent.add(redact(error.message))
      this.add(what, messageOf(error))
      return undefined
    }
  }

  /** The same for work that is only good to have, so that leaving it out for want of requests or time is no gap. */
  aroundOptional<T>(what: string, work: () => Promise<T>): Promise<T | undefined> {
    return this.around(what, () =>
      work().catch((error: Error) => (error instanceof OutOfBudget ? undefined : Promise.reject(error)))
    )
  }

  /** In an order that does not depend on which download ended first. */
  list(): Gap[] {
    const sorted = [...this.found.values()].sort((a, b) => byText(a.what, b.what))
    const ofBudget = groupBy(
      sorted.filter(({ why }) => this.spent.has(why)),
      ({ why }) => why
    )
    const merged = [...ofBudget.values()].map(([{ what, why }, ...more]) => ({
      what: more.length > 0 ? `${what}, and ${number(more.length)} more logs, artifacts or lists` : what,
      why
    }))
    return [...merged, ...sorted.filter(({ why }) => !this.spent.has(why))]
  }
}
