// Simulated steps in which only the script, or the green base's timing, shows that an old failure hid other work.
import { followedBy, job, onBrokenBase } from '../support/broken-base.js'
import { ctest, reseed } from '../support/simulate.js'
import { triage } from '../support/triage.js'

beforeEach(() => reseed(5))

const running = (script, { brokenRuns = 2, stream = ({ unit }) => unit } = {}) =>
  triage(onBrokenBase(scene => ({ Linux: [job(['Check', script, stream(scene)])] }), { brokenRuns }))

test.each([
  ['./unit\n./cli.py --help', 'blocking'],
  ['./unit\npython -m shop --version', 'blocking'],
  ['./unit\ncmake --version', 'excused'],
  ['./unit\nnpm ci', 'excused'],
  ['./unit\nyarn ci', 'blocking'],
  ['./unit\ncomposer ci', 'blocking'],
  ['./unit\n./bin/sort words', 'blocking'],
  ['./unit\njq empty data.json', 'blocking'],
  ['./unit\nls data.json || { echo missing; exit 1; }', 'blocking'],
  ['./unit\ncd out || exit 1\nls', 'excused'],
  ['trap "./drift.sh >/dev/null || exit 1" EXIT\n./unit', 'blocking'],
  ['(cmp -s a b || exit 1; echo same) || rc=1\n./unit || rc=1\nexit $rc', 'blocking'],
  ['trap "kill $SERVER" EXIT\n./unit', 'excused'],
  ['trap ./stop.sh EXIT\n./unit', 'excused'],
  ['source /opt/ros/setup.bash\n./unit', 'excused'],
  ["echo a b | xargs -n1 sh -c './unit $0 || exit 255'", 'blocking'],
  ["./in-sandbox.sh bash -c './unit'", 'blocking'],
  ["docker run --rm image bash -c './unit'", 'excused']
])('with no green base, an old failure in %j makes the run %s', async (script, outcome) => {
  expect((await running(script, { brokenRuns: 3 })).outcome).toBe(outcome)
})

test('a second run of the tool whose output goes to a file is unknown', async () => {
  const report = await running('rc=0\nctest -L slow > slow.log || rc=1\nctest -L quick || rc=1\nexit $rc', {
    stream: ({ unit }) => ctest({ all: unit })
  })
  expect(report.findings[0].reason).toContain('Its output goes to a file')
})

test('a second run of the tool that shows no results is unknown', async () => {
  const report = await running('rc=0\nctest -L quick || rc=1\nctest -Q -L slow || rc=1\nexit $rc', {
    stream: ({ unit }) => ctest({ all: unit })
  })
  expect(report.findings[0].reason).toContain('No log or report has its results')
})

test('a finding says so if either of two commands may have run the tests', async () => {
  const { findings } = await running('./prepare.sh\n./unit', { brokenRuns: 3 })
  expect(findings[0].reason).toContain('whether it or the command `./prepare.sh` ran these tests')
  expect((await running('./prepare.sh\n./unit')).outcome).toBe('excused')
})

test.each([
  ['check', 'blocking'],
  ['unit', 'excused']
])('under `make -k check`, an old failure in the recipe of %s makes the run %s', async (target, outcome) => {
  const stream = ({ unit }) => followedBy(unit, `make: *** [Makefile:2: ${target}] Error 1`)
  expect((await running('make -k check', { brokenRuns: 3, stream })).outcome).toBe(outcome)
})

test.each(['npm test --silent', 'make -s check'])('a green base does not vouch for `%s`', async script => {
  expect((await running(script)).findings[0].reason).toContain('told not to show')
})

test.each([
  [200, 'excused'],
  [9000, 'blocking']
])('a script that goes on for %i ms without a word when it is green makes the run %s', async (ms, outcome) => {
  const stream = ({ unit, broken }) => (broken ? unit : { ...unit, ms: unit.ms + ms })
  expect((await running('./ci.sh', { stream })).outcome).toBe(outcome)
})
