import fc from 'fast-check'
import { followedBy, job, OLD_FAILURE, onBrokenBase, quiet, testsWithOld } from '../support/broken-base.js'
import { ctest, failing, gtest, gtestXml, reseed } from '../support/simulate.js'
import { triage } from '../support/triage.js'

const SETTINGS = { seed: 20270102, numRuns: Number(process.env.PROPERTY_RUNS ?? 60) }

const NOISE = [
  'error: the optional cache is cold',
  'a.c:3:1: warning: unused',
  'Checked 3 files: 0 errors',
  'Wrote 2 files'
]
const OTHER_TOOLS = [
  'a.py:3: error: bad type',
  'would reformat a.py',
  '3 widgets drifted',
  'Diff in src/a.rs:4:',
  "TypeError: 'None' is not callable",
  '✖ 2 problems (2 errors, 0 warnings)'
]

/** The ways in which a run that is rightly excused may look. */
const excusedRun = fc.record({
  seed: fc.nat(),
  inEntry: fc.boolean(),
  reports: fc.boolean(),
  noise: fc.subarray(NOISE),
  brokenRuns: fc.integer({ min: 1, max: 3 }),
  byTicket: fc.boolean()
})

/** Each changes what the run's own jobs do, and brings in a fault that the base does not have. */
const FAULTS = {
  'another test fails': ({ tests, pick }) => ({
    options: { fail: { ...OLD_FAILURE.fail, [pick(tests.slice(0, 6)).name]: 'wrong stride' } }
  }),
  'a later test crashes': ({ tests, pick }) => ({ options: { ...OLD_FAILURE, crash: pick(tests.slice(7)).name } }),
  'a later test hangs': ({ tests, pick }) => ({ options: { ...OLD_FAILURE, hang: pick(tests.slice(7)).name } }),
  'the old failure changes': () => ({ options: { fail: { 'Shelf.LoadsIndex': 'the index is corrupt' } } }),
  'another tool fails in the step': ({ pick }) => ({ printed: pick(OTHER_TOOLS) }),
  'a command follows in the script': () => ({ script: './unit\n./new-tests' }),
  'a step follows': () => ({ steps: [['New tests', './new-tests', quiet()]] }),
  'another job fails': ({ pick }) => ({
    jobs: { 'All checks': [job(['Go', './go.sh', failing(pick(['', ...OTHER_TOOLS]))])] }
  })
}

function build({ seed, inEntry, reports, noise, brokenRuns, byTicket }, plant = () => ({})) {
  reseed(seed)
  const tests = testsWithOld()
  const fault = plant({ tests, pick: items => items[seed % items.length] })
  const jobs = ({ unit, isChange }) => {
    const {
      options,
      printed = '',
      script = inEntry ? 'ctest' : './unit',
      steps = [],
      jobs: more
    } = isChange ? fault : {}
    const results = options ? gtest(tests, options) : unit
    const stream = followedBy(inEntry ? ctest({ all: results }) : results, [...noise, printed].join('\n'))
    const upload = reports ? { name: 'junit', files: { 'a.xml': gtestXml(results) } } : undefined
    const limited = Number.isFinite(stream.ms) ? stream : { ...results, ms: 3_600_000 }
    return { Linux: [{ ...job(['Unit', script, limited], ...steps), upload }], ...more }
  }
  const config = byTicket
    ? 'known-issues: [{ test: Shelf.*, message: no index, ticket: T-1, expiry: 2099-01-01 }]'
    : undefined
  return {
    ...onBrokenBase(jobs, { tests, brokenRuns: byTicket ? brokenRuns - 1 : brokenRuns, last: ['All checks'] }),
    config
  }
}

/** Drops or cuts short some logs and reports, of the run and of its base. */
function loseEvidence(world, dice) {
  const roll = () => dice.next().value
  for (const simulated of [world.run, ...world.base]) {
    for (const entry of simulated.jobs) {
      const fate = roll()
      if (fate < 15) entry.log = null
      else if (fate < 40) entry.log = entry.log.slice(0, (entry.log.length * roll()) / 100)
    }
    for (const artifact of simulated.artifacts) artifact.expired = roll() < 25
    simulated.unlisted = simulated.base && roll() < 10
  }
  return world
}

test('an old failure is excused beside any noise that the base has too', async () => {
  await fc.assert(
    fc.asyncProperty(excusedRun, async spec => {
      expect((await triage(build(spec))).outcome).toBe('excused')
    }),
    SETTINGS
  )
}, 600_000)

test('a further fault in an excused run blocks, whatever evidence is lost', async () => {
  const dice = fc.infiniteStream(fc.integer({ min: 0, max: 99 }))
  await fc.assert(
    fc.asyncProperty(excusedRun, fc.constantFrom(...Object.keys(FAULTS)), dice, async (spec, fault, rolls) => {
      expect((await triage(build(spec, FAULTS[fault]))).outcome).toBe('blocking')
      expect((await triage(loseEvidence(build(spec, FAULTS[fault]), rolls))).outcome).toBe('blocking')
    }),
    SETTINGS
  )
}, 600_000)
