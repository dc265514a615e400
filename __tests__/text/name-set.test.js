import fc from 'fast-check'
import { NameSet } from '../../src/model/name-set.ts'

test('a set of names answers as a plain set does', () => {
  const names = fc.array(fc.string({ unit: fc.constantFrom('a', '1', '✓'), maxLength: 6 }))
  fc.assert(
    fc.property(names, names, (added, asked) => {
      const set = new NameSet()
      for (const name of added) set.add(name)
      for (const name of [...added, ...asked]) expect(set.has(name)).toBe(added.includes(name))
    }),
    { seed: 1 }
  )
})
