import { byText, entryOf, groupBy } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import type { Failure } from '../../model/tests.ts'
import { maskNoise } from '../../text/masking.ts'
import { familyOf } from '../../text/names.ts'

/** Equal for failures at one place with one message, but for its numbers. Undefined if it says too little. */
function causeOf({ kind, location, frame, message }: Failure): string | undefined {
  const place = location ? `${location.file}:${location.line}` : frame
  if (place === undefined && (kind !== 'failure' || message === '')) return undefined
  return `${place}\n${maskNoise(message).replace(/\d+/g, '#')}`
}

/** The units that are judged: each is a family of tests, together with the families that have failed in the same way. */
export class Units {
  private readonly firstFamilyWith = new Map<string, string>()
  /** Leads from each family that has failed towards the one that stands for its unit. */
  private readonly joinedTo = new Map<string, string>()

  add({ testAttempts }: Execution): void {
    for (const { name, failure } of testAttempts) {
      const cause = failure && causeOf(failure)
      if (cause === undefined) continue
      const family = familyOf(name)
      const families = [family, entryOf(this.firstFamilyWith, cause, () => family)]
      const [kept = family, joined = family] = families.map(other => this.rootOf(other)).sort(byText)
      this.joinedTo.set(joined, kept)
    }
  }

  /** Gives the name of a test's unit, as the units are now. */
  namer(): (test: string) => string {
    const names = new Map<string, string>()
    for (const [root, families] of groupBy(this.joinedTo.keys(), family => this.rootOf(family)))
      if (families.some(family => family !== root))
        for (const family of [root, ...families]) names.set(family, `${root} and others that fail alike`)
    return test => names.get(familyOf(test)) ?? familyOf(test)
  }

  private rootOf(family: string): string {
    const next = this.joinedTo.get(family) ?? family
    return next === family ? family : this.rootOf(next)
  }
}
