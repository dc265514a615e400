import { familyOf, fits, laneOf } from '../../src/text/names.ts'

test.each([
  ['Test miopen (shard 3/4) (gfx94X-dcgpu)', 'Test miopen (gfx94X-dcgpu)'],
  ['Test rocblas (shard 1 of 4)', 'Test rocblas'],
  ['linux / test (default, 2, 5, linux.2xlarge)', 'linux / test (default, 2, 5, linux.2xlarge)'],
  ['test (gcc, 12, 17, Debug)', 'test (gcc, 12, 17, Debug)'],
  ['e2e (chrome, 2/8)', 'e2e (chrome)'],
  ['test (3.11, ubuntu-24.04)', 'test (3.11, ubuntu-24.04)'],
  ['test (20)', 'test (20)']
])('the lane of %s is %s', (job, lane) => {
  expect(laneOf(job)).toBe(lane)
})

test.each([
  ['Full/Lstm.Run/41', 'Full/Lstm.Run/*'],
  ['Typed/0.Halves', 'Typed/*.Halves'],
  ['tests/test_a.py::test_b[x-1]', 'tests/test_a.py::test_b'],
  ['Kiln.Heats', 'Kiln.Heats']
])('the family of %s is %s', (name, family) => {
  expect(familyOf(name)).toBe(family)
})

test('only a star is special in a pattern', () => {
  expect([fits('a[1].*/x', 'a[1].b/c/x'), fits('a.b', 'axb'), fits('ab*ba', 'aba')]).toEqual([true, false, false])
})
