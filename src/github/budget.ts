import { setTimeout as sleep } from 'node:timers/promises'
import { Unreadable } from '../text/errors.ts'

export interface Allowance {
  maxRequests: number
  /** How long collecting may take. */
  maxMs: number
}

/** `evidence` must leave room for what is `essential`: the job list, and publishing. */
export type Need = 'evidence' | 'essential'

/** The requests, the time or the quota ran out. Everything that is refused for one such reason makes one gap. */
export class OutOfBudget extends Unreadable {}

/** Requests of the hour's quota that are left to the repository's other workflows. */
const QUOTA_RESERVE = 50
const PUBLISH_REQUESTS = 20
const PUBLISH_MS = 60_000

/** The requests, quota and time that one triage may spend, and the pause that all its requests share. */
export class Budget {
  private used = 0
  private quota = Infinity
  private quotaReserve = QUOTA_RESERVE
  private pausedUntil = 0
  private readonly deadline: number

  constructor(private readonly allowance: Allowance) {
    this.deadline = Date.now() + allowance.maxMs
  }

  msLeft(need: Need): number {
    return this.deadline + (need === 'essential' ? Math.min(PUBLISH_MS, this.allowance.maxMs * 5) : 0) - Date.now()
  }

  /** How many more requests evidence may take. */
  requestsLeft(): number {
    return Math.min(this.allowance.maxRequests - this.keptForPublishing() - this.used, this.quota - this.quotaReserve)
  }

  pause(until: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, until)
  }

  noteQuota(headers: Record<string, unknown>): void {
    const remaining = Number(headers['x-ratelimit-remaining'])
    if (remaining >= 0) this.quota = Math.min(this.quota, remaining)
    // Without a token the whole quota is 60.
    this.quotaReserve = Math.min(QUOTA_RESERVE, Number(headers['x-ratelimit-limit']) / 20 || QUOTA_RESERVE)
  }

  /** Waits out any pause, then takes one request from the budget. */
  async spend(need: Need): Promise<void> {
    for (let wait; (wait = this.pausedUntil - Date.now()) > 0; this.quota = Infinity) {
      if (wait > this.msLeft(need))
        throw new OutOfBudget(
          `GitHub's rate limit lasts until ${new Date(this.pausedUntil).toISOString()}, past the deadline`
        )
      await sleep(wait)
    }
    const { maxRequests } = this.allowance
    const spare = need === 'evidence' ? this.keptForPublishing() : 0
    if (this.msLeft(need) <= 0) throw new OutOfBudget('the time allowed (max-minutes) ran out')
    if (this.used + spare >= maxRequests)
      throw new OutOfBudget(`the budget of ${maxRequests} requests (max-requests) ran out`)
    if (need === 'evidence' && this.quota <= this.quotaReserve)
      throw new OutOfBudget("the rest of the hour's API quota is left to other workflows")
    this.used++
    this.quota--
  }

  private keptForPublishing(): number {
    return Math.min(PUBLISH_REQUESTS, Math.floor(this.allowance.maxRequests / 5))
  }
}
