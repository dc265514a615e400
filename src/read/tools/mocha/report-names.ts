import type { JunitStyle, ReportedName } from '../junit-style.ts'

/** Mocha's xunit reporter splits the titles between both attributes. mocha-junit-reporter has them all in either. */
function fullTitle({ owner, name, suite }: ReportedName): string {
  if (name.endsWith(owner) || (owner === 'Mocha Tests' && owner === suite.name)) return name
  return owner.endsWith(` ${name}`) ? owner : `${owner} ${name}`
}

export const junit: JunitStyle = {
  wrote: (_first, rootName) => rootName === 'Mocha Tests',
  keyOf: fullTitle,
  nameOf: fullTitle
}
