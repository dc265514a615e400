import { crossesLimit, isNearMeasurement, valuesAgree } from '../../../src/judge/compare/failures/values.ts'

test.each([
  ['zero again', 0, 0, [], true],
  ['twice as much', 20, 10, [], true],
  ['more than twice as much', 21, 10, [], false],
  ['half as much', 5, 10, [], true],
  ['less than half as much', 4.9, 10, [], false],
  ['the other sign', -10, 10, [], false],
  ['no number', NaN, 10, [], false],
  ['a miss that grew less than five times', 149, 110, [100], true],
  ['a miss that grew five times', 150, 110, [100], false],
  ['a miss that shrank', 101, 150, [100], true],
  ['a limit that is listed first', 150, 110, [100, 3, 900], false],
  ['a limit that is listed last', 150, 110, [900, 3, 100], false],
  ['two limits as near, of which the first counts', 150, 110, [100, 120], false],
  ['an unchanged number that equals the value, and so is no limit', 150, 110, [110], true],
  ['a share that fell far from 1', 0.6, 0.99, [], false],
  ['a share that fell a little', 0.97, 0.99, [], true],
  ['the least share', 1.7, 0.9, [], false],
  ['a number too small for a share', 1.7, 0.89, [], true],
  ['a number too great for a share', 1.7, 1.01, [], true],
  ['a share with a limit of its own', 0.6, 0.99, [5], true]
])('whether a measurement is near the earlier one: %s', (_, value, earlier, unchanged, isNear) => {
  expect(isNearMeasurement(value, earlier, unchanged)).toBe(isNear)
})

test.each([
  ['from too high to too low', 90, 110, [100], true],
  ['from too low to too high', 110, 90, [100], true],
  ['too high again', 120, 110, [100], false],
  ['too low again', 80, 90, [100], false],
  ['onto the limit', 100, 110, [100], false],
  ['away from the limit itself', 90, 100, [100], false],
  ['past a number that is not the nearest', 130, 101, [100, 120], false],
  ['with no limit', -1, 1, [], false]
])('whether a value crosses its limit: %s', (_, value, earlier, unchanged, crosses) => {
  expect(crossesLimit(value, earlier, unchanged)).toBe(crosses)
})

test.each([
  ['each is near', [120, 100], [110, 100], true],
  ['one of two is far', [3, 500], [3, 100], false],
  ['one is far from the number that did not change', [150, 100], [110, 100], false],
  ['both changed, so neither is a limit', [150, 101], [110, 100], true],
  ['there is one more', [3, 4], [3], false]
])('whether the numbers of two texts agree: %s', (_, now, before, agree) => {
  expect(valuesAgree({ values: now }, { values: before })).toBe(agree)
})
