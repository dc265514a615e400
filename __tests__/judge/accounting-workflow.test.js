// The runs and their workflow files are simulated.
import { isRuledOut } from '../../src/collect/workflow/conditions.ts'
import { triageRun } from '../../src/pipeline.ts'
import { job, onBrokenBase, quiet } from '../support/broken-base.js'
import { reseed } from '../support/simulate.js'
import { SCOPE, sourceOf, TODAY, triage } from '../support/triage.js'

beforeEach(() => reseed(5))

const PULL = { event: 'pull_request', pull: 7, branch: 'topic', defaultBranch: 'main', repository: 'acme/libs' }

test.each([
  ["github.ref == 'refs/heads/main'", true],
  ["${{ github.event_name == 'push' && needs.plan.outputs.deploy }}", true],
  ["success() && (startsWith(github.ref, 'refs/tags/') || github.event_name == 'release')", true],
  ["!(github.event_name == 'pull_request')", true],
  ['false', true],
  ["github.event_name == 'push' || matrix.full", false],
  ["github.actor == 'someone'", false],
  ["github.event_name != 'push'", false],
  ["${{ github.event_name == 'push' }}\n", false],
  ['${{ false }} || ${{ false }}', false],
  ["needs.test.result == 'success'", false]
])('for a pull request, %j is ruled out: %s', (condition, expected) => {
  expect(isRuledOut(condition, PULL)).toBe(expected)
})

test('the ref of a push is known only for the default branch', () => {
  const forTags = "startsWith(github.ref, 'refs/tags/')"
  expect(isRuledOut(forTags, { ...PULL, event: 'push', branch: 'main' })).toBe(true)
  expect(isRuledOut(forTags, { ...PULL, event: 'push', branch: 'v1' })).toBe(false)
})

async function outcomeWith(world, jobs) {
  world.run.sources = { '.github/workflows/ci.yml': `jobs:\n  ${jobs.join('\n  ')}` }
  const source = sourceOf(world)
  Object.assign(source.target, { event: 'pull_request', pull: 7, workflowFile: 'ci.yml' })
  const config = { path: '', read: source.config }
  return (await triageRun(source, { scope: SCOPE, config, date: TODAY })).report.outcome
}

test.each([
  ['{ name: Last, uses: codecov/codecov-action@v5 }', 'excused'],
  ['{ name: Last, run: "tar cf ${{ matrix.os }}.tar logs" }', 'excused'],
  ["{ name: Last, run: ./upload.sh, if: github.event_name == 'push' }", 'excused'],
  ['{ name: Last, run: ./upload.sh }', 'blocking'],
  ['{ name: Last, run: "${{ matrix.command }}" }', 'blocking'],
  ['{ name: Last, run: print(1), shell: python }', 'blocking'],
  ['{ name: Other, run: echo done }', 'blocking']
])('with no green base, a skipped step that is declared as %s makes the run %s', async (step, outcome) => {
  const world = onBrokenBase(({ unit }) => ({ Linux: [job(['Unit', './unit', unit], ['Last', './x', quiet()])] }), {
    brokenRuns: 3
  })
  expect(await outcomeWith(world, [`test: { name: Linux, steps: [${step}] }`])).toBe(outcome)
})

test('a skipped step that the change has made a check blocks, although it was harmless on the base', async () => {
  const world = () =>
    onBrokenBase(({ unit }) => ({ Linux: [job(['Unit', './unit', unit], ['Last', 'echo done', quiet()])] }))
  expect((await triage(world())).outcome).toBe('excused')
  expect(await outcomeWith(world(), ['Linux: { steps: [{ name: Last, run: ./e2e }] }'])).toBe('blocking')
})

test.each([
  [["Ship: { if: github.ref == 'refs/heads/main', uses: ./.github/workflows/ship.yml }"], 'excused'],
  [['Ship: { needs: pack, steps: [{ run: ./ship.sh }] }', "pack: { if: github.event_name == 'push' }"], 'excused'],
  [
    ['Ship: { needs: pack, if: always(), steps: [{ run: ./ship.sh }] }', "pack: { if: github.event_name == 'push' }"],
    'blocking'
  ],
  [['Ship: { steps: [{ uses: actions/deploy-pages@v4 }] }'], 'excused'],
  [['Ship: { steps: [{ run: ./ship.sh }] }'], 'blocking'],
  [['Ship: [not, a, job]'], 'blocking']
])('a skipped job that is declared as %j makes the run %s', async (declared, outcome) => {
  const jobs = ({ unit }) => ({ Linux: [job(['Unit', './unit', unit])], Ship: [job(['Go', './ship.sh', quiet()])] })
  expect(await outcomeWith(onBrokenBase(jobs, { last: ['Ship'], skip: true }), declared)).toBe(outcome)
})
