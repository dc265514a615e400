import fc from 'fast-check'
import { severity, VERDICTS } from '../../src/model/report.ts'
import { A, B, limited, navi, suite } from '../support/scenes.js'
import { cases, gtest, gtestXml, on, reseed, run, silent } from '../support/simulate.js'
import { triage } from '../support/triage.js'

const SETTINGS = { seed: 20261120, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) }
const NAMES = ['Kiln.Heats', 'Small/Door.Shuts/1', 'Small/Door.Shuts/2']

const execution = fc.record({
  kind: fc.constantFrom(
    'pass',
    'pass',
    'pass',
    'fail',
    'fail',
    'fail',
    'fail',
    'other',
    'crash',
    'hang',
    'skip',
    'slow',
    '429',
    'lost'
  ),
  test: fc.constantFrom(NAMES[0], NAMES[0], ...NAMES),
  host: fc.integer({ min: 1, max: 4 }),
  reports: fc.boolean()
})
const attempts = most => fc.array(execution, { minLength: 1, maxLength: most })
const jobs = most => fc.record({ [A]: attempts(most), [B]: attempts(1) })
const plan = fc.record({ own: jobs(4), base: fc.array(jobs(2), { maxLength: 4 }) })

function build({ own, base }) {
  reseed(7)
  const tests = cases(16, 14).toSpliced(8, 0, ...NAMES.map(name => ({ name, ms: 900 })))
  const make = ({ kind, test, host, reports }) => {
    const where = navi(host, host <= 2 ? 56 : 64)
    if (kind === '429') return { ...limited(), where }
    if (kind === 'lost')
      return on(where, suite(tests), {
        stop: { after: 2, lost: true, annotation: 'lost communication with the server' }
      })
    const options = {
      fail: { fail: { [test]: 'actual: 0.2 vs 0.07' } },
      other: { fail: { [test]: 'stride' } },
      slow: { pace: 6 }
    }[kind] ?? { [kind]: test }
    if (!reports || !['pass', 'fail', 'other'].includes(kind)) return on(where, suite(tests, options))
    const stream = gtest(tests, options)
    return on(where, silent(stream), { upload: { name: 'junit', files: { 'a.xml': gtestXml(stream) } } })
  }
  const runOf = (spec, options) =>
    run(Object.fromEntries(Object.entries(spec).map(([job, list]) => [job, list.map(make)])), options)
  return { run: runOf(own), base: base.map((spec, age) => runOf(spec, { daysAgo: age + 1, base: true })) }
}

const runsOf = world => [world.run, ...world.base]
const subjects = ({ findings }) =>
  findings.flatMap(({ verdict, subjects }) => subjects.map(subject => ({ verdict, ...subject })))

test('the order in which jobs, attempts and artifacts are listed never matters', async () => {
  await fc.assert(
    fc.asyncProperty(plan, fc.infiniteStream(fc.nat()), async (spec, random) => {
      const world = build(spec)
      const before = await triage(world)
      const shuffled = items =>
        items
          .map(item => [random.next().value, item])
          .sort(([a], [b]) => a - b)
          .map(([, item]) => item)
      for (const one of runsOf(world))
        Object.assign(one, { jobs: shuffled(one.jobs), artifacts: shuffled(one.artifacts) })
      expect(await triage(world)).toEqual(before)
    }),
    SETTINGS
  )
}, 600_000)

test('duplicated evidence changes no finding', async () => {
  await fc.assert(
    fc.asyncProperty(plan, async spec => {
      const world = build(spec)
      const before = await triage(world)
      for (const one of runsOf(world)) {
        one.jobs.push(...one.jobs)
        for (const { files } of one.artifacts) files['copy.xml'] = files['a.xml']
      }
      expect((await triage(world)).findings).toEqual(before.findings)
    }),
    SETTINGS
  )
}, 600_000)

test('losing evidence never turns a regression into an excuse', async () => {
  let regressions = 0
  await fc.assert(
    fc.asyncProperty(plan, fc.infiniteStream(fc.integer({ min: 0, max: 9 })), async (spec, dice) => {
      const world = build(spec)
      const before = subjects(await triage(world)).filter(({ verdict }) => verdict === 'regression')
      const lose = chance => dice.next().value >= 10 - chance
      for (const one of runsOf(world)) {
        for (const job of one.jobs) if (lose(3)) job.log = null
        for (const artifact of one.artifacts) artifact.expired = lose(3)
        one.unlisted = one.base && lose(1)
      }
      const report = await triage(world)
      // The one exception: a later green job whose evidence is gone is believed, and a gap says so.
      const isBelieved = job => report.gaps.some(({ what, why }) => why.includes('stands in') && what.includes(job))
      for (const { job, test } of before.filter(subject => !isBelieved(subject.job))) {
        regressions++
        const now = subjects(report).find(one => one.job === job && one.test === test)
        if (now?.stillFailing) expect(severity(VERDICTS[now.verdict])).toBeGreaterThan(severity('excused'))
        // Before a green attempt, all trace of the failures, or of the hardware that they shared, may be gone.
        const own = report.executions.filter(one => one.job === job)
        if (own.at(-1).green && (!now || own.every(one => one.green || !one.traits.computeUnits)))
          expect(
            report.gaps.filter(
              ({ what }) => !what.includes('base run') && (what.includes(job) || what.includes('artifact'))
            )
          ).not.toEqual([])
        else expect(report.outcome).toBe('blocking')
      }
    }),
    { ...SETTINGS, numRuns: SETTINGS.numRuns * 2 }
  )
  expect(regressions).toBeGreaterThan(SETTINGS.numRuns / 5)
}, 600_000)

test('a run with a red job is never passed', async () => {
  await fc.assert(
    fc.asyncProperty(plan, async spec => {
      const world = build(spec)
      fc.pre(world.run.attempts.at(-1).conclusion === 'failure')
      expect(severity((await triage(world)).outcome)).toBeGreaterThan(0)
    }),
    SETTINGS
  )
}, 600_000)
