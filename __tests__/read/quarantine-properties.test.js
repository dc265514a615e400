// For random files and tests, an edit stops exactly what was named, says so, and is undone by lifting its ticket.
import fc from 'fast-check'
import { buildLocalExecution } from '../../src/collect/executions/local-execution.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { readLog } from '../../src/read/logs/read-log.ts'
import { openExclusionFile } from '../../src/read/profiles/quarantine-files.ts'
import { dataOf } from '../../src/text/yaml/document.ts'
import { categoriesFile, everyRun, FAMILIES, fitting, PATTERNS, runnerLog } from '../support/categories.js'
import { selected, SYSTEMS, TESTS, TIERS } from '../support/categories.js'

const OPTIONS = {
  seed: Number(process.env.PROPERTY_SEED ?? 25),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 60),
  endOnFailure: true
}

const open = text => openExclusionFile({ path: 'c.yaml', fullPath: '/c.yaml', text, data: dataOf(text) })
const without = (all, some) => all.filter(item => !some.includes(item)).sort()

async function executionOf(entries, job) {
  const log = await readLog([Buffer.from(runnerLog(entries, job))], DEFAULT_CONFIG)
  const readings = { logs: [{ path: 'job.log', named: true, log }], reports: [], lostReports: false }
  return buildLocalExecution({ id: 1, name: 'job', attempt: 1 }, readings, []).execution
}

/** A base run that names every test. */
const baseRun = () => executionOf([{ name: 'lib_full_suite', wanted: ['*'], tests: TESTS }], { gpu: 'gfx900' })

const reported = (effects, field) =>
  effects
    .filter(({ gpu }) => FAMILIES.includes(gpu))
    .flatMap(effect => effect[field].map(test => `${effect.gpu} ${effect.os} ${effect.category} ${test}`))
    .sort()

const wish = fc.record({
  gpu: fc.constantFrom(...FAMILIES),
  os: fc.constantFrom(...SYSTEMS),
  category: fc.constantFrom(...TIERS),
  pattern: fc.constantFrom(...PATTERNS)
})

test('an edit stops exactly the tests that are named, and lifting it restores the file', async () => {
  const base = [await baseRun()]
  const counts = { written: 0, refused: 0 }
  const wishes = fc.array(wish, { minLength: 1, maxLength: 3 })
  await fc.assert(
    fc.asyncProperty(categoriesFile, wishes, fc.boolean(), async (original, asked, liftsOldestFirst) => {
      let text = original
      const tickets = []
      for (const [index, job] of asked.entries()) {
        const entries = selected({ lib: text }, job)
        if (!entries.some(({ tests }) => tests.some(test => fitting(job.pattern).includes(test)))) continue
        const executions = [await executionOf(entries, job)]
        const request = { pattern: job.pattern, executions, failedIn: [] }
        const edit = open(text).add([request], { executions, base }, `T-${index}`)
        counts[edit.refusals.length > 0 ? 'refused' : 'written']++
        if (edit.refusals.length > 0) {
          expect(edit.text).toBe(text)
          continue
        }
        const [before, after] = [everyRun(text), everyRun(edit.text)]
        const named = TIERS.flatMap(tier => fitting(job.pattern).map(test => `${job.gpu} ${job.os} ${tier} ${test}`))
        expect(without(before, after)).toEqual(before.filter(run => named.includes(run)).sort())
        expect(without(after, before)).toEqual([])
        expect([reported(edit.effects, 'stopped'), reported(edit.effects, 'started')]).toEqual([
          without(before, after),
          []
        ])
        expect(open(edit.text).probe(job.gpu, job.os).split(':')).toContain(job.pattern)
        tickets.push(`T-${index}`)
        text = edit.text
      }
      for (const ticket of liftsOldestFirst ? tickets : tickets.toReversed()) {
        const lift = open(text).lift(ticket, { executions: [], base })
        const [before, after] = [everyRun(text), everyRun(lift.text)]
        expect([reported(lift.effects, 'started'), without(before, after)]).toEqual([without(after, before), []])
        text = lift.text
      }
      expect(text).toBe(original)
    }),
    OPTIONS
  )
  // Refusing everything would be exact too.
  expect(counts.written).toBeGreaterThan(Math.max(OPTIONS.numRuns / 2, counts.refused * 4))
}, 600_000)

test("lifting a person's ticket stops no test, and starts those that it says", async () => {
  const base = [await baseRun()]
  // An effect is given for the families that a log or the file names.
  const executions = await Promise.all(FAMILIES.map(gpu => executionOf([], { gpu })))
  fc.assert(
    fc.property(categoriesFile, fc.constantFrom('OLD-1', 'OLD-2', 'OLD-3'), (text, ticket) => {
      fc.pre(text.includes(ticket))
      let lift
      try {
        lift = open(text).lift(ticket, { executions, base })
      } catch (error) {
        return expect(error.message).toContain(`lifting ${ticket} would stop`)
      }
      const [before, after] = [everyRun(text), everyRun(lift.text)]
      expect([reported(lift.effects, 'started'), without(before, after)]).toEqual([without(after, before), []])
      expect(lift.text).not.toContain(ticket)
    }),
    OPTIONS
  )
}, 600_000)
