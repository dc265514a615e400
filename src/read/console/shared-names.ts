import { detach } from './lines.ts'

/** Past this many, the names are forgotten, since tests with random names would fill the memory. */
const MOST_NAMES = 500_000

/** Keeps one copy of each test's name for many logs. The attempts and base runs of a job repeat nearly all of them. */
export class SharedNames {
  private readonly positions = new Map<string, number>()
  private readonly names: string[] = []
  private lastPosition = -1

  copyOf(name: string): string {
    // Tests mostly run in the same order each time, and comparing a name is much cheaper than hashing it.
    const next = this.lastPosition + 1
    this.lastPosition = this.names[next] === name ? next : (this.positions.get(name) ?? this.add(detach(name)))
    return this.names[this.lastPosition] ?? name
  }

  private add(name: string): number {
    if (this.names.length >= MOST_NAMES) {
      this.positions.clear()
      this.names.length = 0
    }
    this.positions.set(name, this.names.length)
    return this.names.push(name) - 1
  }
}
