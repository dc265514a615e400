import { createHash } from 'node:crypto'
import { entryOf, groupBy, sumOf } from '../../model/collections.ts'
import type { TestAttempt, TestSession } from '../../model/tests.ts'
import { traitsOf } from '../../read/tools/index.ts'

/** An order in which a process ran its tests. */
interface Order {
  id: string
  /** The position of each test's key. */
  positions: Map<string, number>
  /** How many processes ran this order. */
  times: number
  /** The process had run the tests once already, so any of them may have left state behind. */
  repeated: boolean
  /** Tests that ran in it and were not named. */
  unnamed: number
}

/** A test that ran before the failures counts as left out if it now runs before less than this share of the passes. */
const LEAST_SHARE = 0.1

/** The tests that ran in each round of a process, which has several if it repeats its tests. */
function* roundsOf(attempts: TestAttempt[]): Generator<TestAttempt[]> {
  const lastRoundOf = new Map<string, number>()
  let round: TestAttempt[] = []
  let number = 0
  for (const attempt of attempts) {
    if (attempt.status === 'skipped') continue
    if (lastRoundOf.get(attempt.key) === number) {
      yield round
      round = []
      number++
    }
    round.push(attempt)
    lastRoundOf.set(attempt.key, number)
  }
  if (round.length > 0) yield round
}

const isInOrder = (round: TestAttempt[], { positions }: Order): boolean =>
  round.length === positions.size && round.every(({ key }, position) => positions.get(key) === position)

const ranBefore = ({ positions }: Order, earlier: string, later: string): boolean =>
  (positions.get(earlier) ?? Infinity) < (positions.get(later) ?? -1)

/** The orders in which one side of a comparison ran its tests. */
export class TestOrders {
  private readonly orders = new Map<string, Order>()
  private readonly failedIn = new Map<string, Set<Order>>()
  private readonly ran = new Set<string>()
  private readonly absent = new Map<Order, string[]>()
  private latest?: Order

  add(attempts: TestAttempt[]): void {
    this.absent.clear()
    for (const [session, inSession] of groupBy(attempts, attempt => attempt.session))
      for (const round of roundsOf(inSession)) {
        if (traitsOf(session).isolatesTests) for (const { key } of round) this.ran.add(key)
        else this.addRound(session, round)
      }
  }

  /**
   * The keys of tests that ran before a test's failures here, and that `after` leaves out or runs later. Any of them
   * may be what made it fail. Undefined if there are none, and empty if they were not named.
   */
  leftOutBy(after: TestOrders, key: string): string[] | undefined {
    const failing = [...(this.failedIn.get(key) ?? [])]
    const reachOf = ({ positions, repeated }: Order): number => (repeated ? positions.size : (positions.get(key) ?? 0))
    const failedAlone = failing.some(
      order => order.unnamed === 0 && (reachOf(order) === 0 || order.positions.size === 1)
    )
    if (failing.length === 0 || failedAlone) return undefined
    for (const order of failing) {
      const gone = after.absentFrom(order)
      const couldPollute = (other = ''): boolean => (order.positions.get(other) ?? Infinity) < reachOf(order)
      if (couldPollute(gone[0])) return gone.filter(couldPollute)
    }
    const passing = [...after.orders.values()].filter(({ positions }) => positions.has(key))
    const sizeOf = ({ positions, unnamed }: Order): number => positions.size + unnamed
    if (failing.some(order => order.unnamed > 0 && passing.every(other => sizeOf(other) < sizeOf(order)))) return []
    // Where both sides have ever new orders, some test is bound to have moved by chance.
    return this.varies(key) && after.varies(key) ? undefined : this.movedBehind(key, failing, passing, after)
  }

  /** Whether the test has run in several orders, and in none of them more often than in all the others. */
  private varies(key: string): boolean {
    const times = [...this.orders.values()].flatMap(order => (order.positions.has(key) ? order.times : []))
    const total = sumOf(times, Number)
    return times.length > 2 && times.every(count => count <= total / 2)
  }

  private movedBehind(key: string, failing: Order[], passing: Order[], after: TestOrders): string[] | undefined {
    const timesOf = (orders: Order[]): number => sumOf(orders, ({ times }) => times)
    const enough = timesOf(passing) * LEAST_SHARE
    const sameOrders = failing.flatMap(order => after.orders.get(order.id) ?? [])
    if (timesOf(sameOrders) >= enough && sameOrders.length > 0) return undefined
    const moved = [...(failing[0]?.positions.keys() ?? [])].filter(
      other =>
        failing.every(order => ranBefore(order, other, key)) &&
        timesOf(passing.filter(order => ranBefore(order, other, key))) < Math.max(1, enough)
    )
    return moved.length > 0 ? moved : undefined
  }

  /** The tests of another side's order that never ran on this side. */
  private absentFrom(order: Order): string[] {
    return entryOf(this.absent, order, () => [...order.positions.keys()].filter(key => !this.ran.has(key)))
  }

  private addRound(session: TestSession, round: TestAttempt[]): void {
    const order = (this.latest = this.orderOf(session, round))
    order.times++
    for (const { key, failure } of round) if (failure) entryOf(this.failedIn, key, () => new Set()).add(order)
  }

  private orderOf({ repeated = false, unnamedPasses: unnamed }: TestSession, round: TestAttempt[]): Order {
    const { latest } = this
    // Most rounds repeat the one before, which is quicker to see than to hash.
    if (latest?.repeated === repeated && latest.unnamed === unnamed && isInOrder(round, latest)) return latest
    const keys = round.map(({ key }) => key)
    const id = createHash('sha256')
      .update(`${repeated} ${unnamed}\n${keys.join('\n')}`)
      .digest('base64')
    return entryOf(this.orders, id, (): Order => {
      for (const key of keys) this.ran.add(key)
      return { id, positions: new Map(keys.map((key, position) => [key, position])), times: 0, repeated, unnamed }
    })
  }
}
