import { BUILD_ERRORS } from '../../src/read/logs/build-errors.ts'
import { findEnding, OTHER_ENDINGS, RUNNER_ENDINGS } from '../../src/read/logs/endings.ts'
import { PROGRESS, PROGRESS_LINE } from '../../src/read/logs/progress.ts'
import { CAUSE_ROWS } from '../../src/read/console/cause-rows.ts'
import { causeScore } from '../../src/read/console/cause.ts'
import { FactReader, FACTS } from '../../src/read/logs/facts.ts'
import { findLocation, LOCATIONS } from '../../src/read/console/locations.ts'
import { signatureOf } from '../../src/read/console/outages.ts'
import { SIGNATURES } from '../../src/read/console/signatures.ts'
import { failedStep, triageText, verdicts } from '../support/triage.js'

test.each(SIGNATURES)('$cause ends a step: $example', async ({ cause, pattern, example }) => {
  expect(example).toMatch(pattern)
  expect(signatureOf(example, [])).toBe(cause)
  expect(verdicts(await triageText(failedStep(example)))).toEqual([
    `${cause === 'rate-limit' ? cause : 'infrastructure'} job`
  ])
})

test.each(BUILD_ERRORS)('is a build error: $example', async ({ example }) => {
  const log = failedStep(`[1/9] Building\n${example}\nninja: build stopped: subcommand failed.`)
  expect((await triageText(log, log)).findings).toMatchObject([{ verdict: 'regression', excerpt: example }])
})

test.each(LOCATIONS)('gives a location: $example', ({ pattern, example }) => {
  const [, file, line] = pattern.exec(example)
  expect(findLocation([example])).toEqual({ file, line: Number(line) })
})

test.each(CAUSE_ROWS)('scores $score as a cause: $example', ({ score, pattern, example }) => {
  expect(example).toMatch(pattern)
  expect(causeScore(example)).toBe(score)
})

test.each(RUNNER_ENDINGS)('ends a step as $ending: $example', ({ ending, example }) => {
  expect(findEnding(RUNNER_ENDINGS, example).ending).toBe(ending)
})

test.each(OTHER_ENDINGS)("ends another service's log as $ending: $example", async ({ ending, example }) => {
  const { outcome, gaps } = await triageText(`working\n${example}\n`)
  expect([outcome === 'passed', gaps]).toEqual([ending === 'ok', []])
})

test.each(PROGRESS)('is progress, unless an error is glued to it: $example', ({ example }) => {
  expect(example).toMatch(PROGRESS_LINE)
  expect(`${example}kiln.c:1:2: error: too cold`).not.toMatch(PROGRESS_LINE)
})

const factsOf = lines => {
  const reader = new FactReader([])
  for (const line of lines) reader.read(line)
  return reader.end()
}

test.each(FACTS)('gives a fact: $example', ({ example }) => {
  expect(factsOf([example])).not.toEqual(factsOf([]))
})

test("hipInfo's count is doubled from gfx10 on", () => {
  expect(factsOf(['multiProcessorCount:   28', 'gcnArchName:   gfx1201']).traits.computeUnits).toBe('56')
  expect(factsOf(['multiProcessorCount:   104', 'gcnArchName:   gfx90a']).traits.computeUnits).toBe('104')
})
