/** A name that is cut from a log holds its whole chunk in memory, so no more than this many wait to be joined. */
const MOST_WAITING = 32

/** Passes of one session that followed each other in a log, kept as text in place of an object for each. */
export class PackedPasses {
  /** What is put before each name and each key. */
  prefix = ''
  readonly durationsMs: (number | undefined)[] = []
  private text = ''
  private waiting = ['']

  constructor(private readonly keyOfName?: (name: string) => string) {}

  get count(): number {
    return this.durationsMs.length
  }

  /** The name must be of one line. */
  add(name: string, durationMs: number | undefined): void {
    this.durationsMs.push(durationMs)
    if (this.waiting.push(name) > MOST_WAITING) this.joinWaiting()
  }

  /** Call it when no further pass is to follow. */
  joinWaiting(): void {
    this.text += this.waiting.join('\n')
    this.waiting = ['']
  }

  /** The names as they were added. */
  names(): string[] {
    this.joinWaiting()
    return this.text.split('\n').slice(1)
  }

  keyOf(name: string): string {
    return this.prefix + (this.keyOfName?.(name) ?? name)
  }
}
