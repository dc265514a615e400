import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { A, bump } from '../support/scenes.js'
import { failing, host, on, reseed, run } from '../support/simulate.js'
import { failedStep, recorded, triage, triageText } from '../support/triage.js'

const SETTINGS = {
  seed: Number(process.env.PROPERTY_SEED ?? 20261120),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 300)
}
const names = readdirSync(join(import.meta.dirname, '../fixtures/recorded'))
const ofKind = suffix => names.filter(name => name.endsWith(suffix)).map(recorded)

const CONSOLES = join(import.meta.dirname, '../fixtures/consoles')
const consoleLogs = readdirSync(CONSOLES, { recursive: true })
  .filter(path => path.endsWith('.log'))
  .map(path => readFileSync(join(CONSOLES, path)))

reseed(5)
const jobLogs = bump({ size: 8, greenJobs: 0, attempts: 1 })
  .run.jobs.filter(({ record }) => record.conclusion === 'failure')
  .map(({ log }) => Buffer.from(log))
const logs = [
  ...ofKind('.log'),
  ...consoleLogs,
  ...jobLogs,
  Buffer.from(`\ufeff${recorded('gtest.log')} é😀\r\n`, 'utf16le')
]

const harm = fc.record({
  cut: fc.option(fc.nat()),
  flips: fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(10, 13, 27, 32, 34, 60, 62, 91))), {
    maxLength: 6
  }),
  splice: fc.option(fc.tuple(fc.nat(), fc.nat(), fc.nat(400)))
})

function harmed(original, { cut, flips, splice }) {
  let bytes = Buffer.from(original)
  const at = position => position % (bytes.length || 1)
  if (splice)
    bytes = Buffer.concat([
      bytes.subarray(0, at(splice[0])),
      bytes.subarray(at(splice[1]), at(splice[1]) + splice[2]),
      bytes.subarray(at(splice[0]))
    ])
  for (const [position, byte] of flips) bytes[at(position)] = byte
  return cut === null ? bytes : bytes.subarray(0, at(cut))
}

const pickFrom = items => fc.nat(items.length - 1).map(index => items[index])

test('a log, however harmed, reads the same wherever it is split into chunks', async () => {
  await fc.assert(
    fc.asyncProperty(
      pickFrom(logs),
      harm,
      fc.array(fc.nat(), { maxLength: 30 }),
      fc.nat(),
      async (log, how, positions, dense) => {
        const bytes = harmed(log, how)
        const close = Array.from({ length: 40 }, (_, n) => dense + n)
        const cuts = [
          0,
          ...[...positions, ...close].map(at => at % (bytes.length || 1)).sort((a, b) => a - b),
          bytes.length
        ]
        const chunks = cuts.slice(1).map((end, index) => bytes.subarray(cuts[index], end))
        expect(await readLog(chunks, DEFAULT_CONFIG)).toEqual(await readLog([bytes], DEFAULT_CONFIG))
      }
    ),
    SETTINGS
  )
}, 3_600_000)

test('no harm to its log or report makes a red job green', async () => {
  await fc.assert(
    fc.asyncProperty(pickFrom(logs), harm, pickFrom(ofKind('.xml')), harm, async (log, logHarm, xml, xmlHarm) => {
      const upload = { name: 'junit', files: { 'report.xml': harmed(xml, xmlHarm) } }
      const world = { run: run({ [A]: [on(host('one'), failing(''), { upload })] }) }
      world.run.jobs[0].log = harmed(log, logHarm)
      expect((await triage(world)).outcome).toMatch(/blocking|rerun-needed/)
    }),
    SETTINGS
  )
}, 3_600_000)

test("any tool's output in a failed step, cut at any byte, is not passed as a local file", async () => {
  const steps = [...ofKind('.log'), ...consoleLogs].map(log => Buffer.from(failedStep(String(log))))
  await fc.assert(
    fc.asyncProperty(pickFrom(steps), fc.nat(), async (log, cut) => {
      expect((await triageText(log.subarray(0, 120 + (cut % (log.length - 120))))).outcome).not.toBe('passed')
    }),
    SETTINGS
  )
}, 3_600_000)

test("a red job's log or a failing report, cut at any byte, is not passed as a local file", async () => {
  await fc.assert(
    fc.asyncProperty(pickFrom([...jobLogs, ...ofKind('.xml')]), fc.nat(), async (file, cut) => {
      const part = file.subarray(0, 120 + (cut % (file.length - 120)))
      expect((await triageText(part)).outcome).not.toBe('passed')
    }),
    SETTINGS
  )
}, 3_600_000)
