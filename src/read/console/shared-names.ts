import { detach } from './lines.ts'

/** Past this many, the names are forgotten, since tests with random names would fill the memory. */
const MOST_NAMES = 500_000

/** Keeps one copy of each test's name for many logs. The attempts and base runs of a job repeat nearly all of them. */
export class SharedNames {
  private readonly names = new Map<string, string>()

  copyOf(name: string): string {
    const known = this.names.get(name)
    if (known !== undefined) return known
    if (this.names.size >= MOST_NAMES) this.names.clear()
    const copy = detach(name)
    this.names.set(copy, copy)
    return copy
  }
}
