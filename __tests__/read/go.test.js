// The scenes come from Go 1.26 and gotestsum 1.8; scripts/record-consoles.sh makes them.
import { silentSkips } from '../../src/read/tools/go/skips.ts'
import { somePod } from '../support/scenes.js'
import { failing, on, run, text } from '../support/simulate.js'
import { sourceOf, triageText, triageWhole, verdicts } from '../support/triage.js'
import { outcomeOnBase } from './on-base.js'
import { failuresOf, fixture, jobLog, recording, scene, stepOf } from './scenes.js'

const POOL = 'example.com/depot/pool'
const of = (name, script = 'go test ./...') => scene(`go/${name}`, script)
const messagesIn = async name =>
  Object.fromEntries(failuresOf(await stepOf(of(name))).map(({ name, failure }) => [name, failure.message]))

test.each([
  ['ends-old', 'excused'],
  ['ends-leak', 'blocking'],
  ['ends-remark', 'blocking'],
  ['ends-exit', 'blocking']
])('%s is %s if the base has the old failure alone', async (name, outcome) => {
  expect(await outcomeOnBase(of('ends-old'), of(name))).toBe(outcome)
})

test.each([
  ['ends-leak', POOL, 'found unexpected goroutines'],
  ['ends-leak-json', POOL, 'found unexpected goroutines'],
  ['ends-exit', POOL, 'no route to the depot'],
  ['ends-exit-verbose', `${POOL}.TestDrain`, 'no route to the depot']
])('in %s, %s fails beside the old failure', async (name, test, message) => {
  expect(await messagesIn(name)).toEqual({ [`${POOL}.TestSize`]: 'pool_test.go:40: size 3, want 4', [test]: message })
})

test.each([
  ['ends-leak', 'excused'],
  ['ends-exit', 'blocking']
])('%s on the base too is %s, since only an exit leaves tests unrun', async (name, outcome) => {
  expect(await outcomeOnBase(of(name), of(name))).toBe(outcome)
})

describe('an example', () => {
  test.each(['example', 'example-verbose', 'example-json'])('in %s says what it got and wanted', async name => {
    expect(await messagesIn(name)).toEqual({ [`${POOL}.Example`]: 'got "small\\nmedium"\nwant "small\\nlarge"' })
  })

  test.each([
    ['example', 'excused'],
    ['example-other', 'blocking']
  ])('in %s is %s', async (name, outcome) => {
    expect(await outcomeOnBase(of('example'), of(name))).toBe(outcome)
  })
})

test("the package's limit is no hang of a test that has only just started", async () => {
  const [finding] = (await triageText(of('ends-limit'))).findings
  expect(finding).toMatchObject({ verdict: 'over-budget', reason: expect.stringContaining('TestBackfill` took 3.8 s') })
})

test.each([
  ['ends-nothing', 'go test -v ./...'],
  ['ends-nothing-json', './test.sh']
])('in %s, a package that says `ok` without running a test clears nothing', async (name, script) => {
  const report = await triageText(of('example-verbose', script), of(name, script))
  expect(verdicts(report)).toEqual([`unconfirmed ${POOL}.Example`])
})

test("another program's `exit status 1` is not taken for the end of the tests", async () => {
  const { otherOutput } = await stepOf(jobLog(`${recording('go/ends-old').output}exit status 1`, 1))
  expect(otherOutput).not.toEqual((await stepOf(of('ends-old', './test.sh'))).otherOutput)
})

describe.each(['pkgname', 'testname', 'standard-quiet', 'standard-verbose'])("gotestsum's re-runs in %s", format => {
  const triage = name => triageText(of(`rerun-${format}-${name}`, 'gotestsum --rerun-fails=2'))

  test.each([
    ['flake', 'passed', /^flaky \S*pool.TestSize \(passes now\)$/],
    ['old', 'blocking', /^regression \S*pool.TestSize$/],
    ['skip', 'blocking', /^unconfirmed \S*pool.TestSize$/]
  ])('%s is %s', async (name, outcome, verdict) => {
    const report = await triage(name)
    expect([report.outcome, ...verdicts(report)]).toEqual([outcome, expect.stringMatching(verdict)])
  })

  test('a subtest that ended its parent leaves later subtests unrun, though it passes alone', async () => {
    expect((await triage('parent')).outcome).toBe('blocking')
  })
})

describe('a test that can skip itself', () => {
  const SOURCE = fixture('go/project/endings/pool/pool_test.go')

  /** A simulated run that fails and then passes, in a repository that holds the source. */
  async function verdictsWith(source, passed = `ok  \t${POOL}\t0.004s`) {
    const attempts = [failing(recording('go/ends-old').output), text(passed)]
    const world = { run: run({ Linux: attempts.map(attempt => on(somePod(), attempt)) }) }
    const repository = {
      repositoryPaths: async () => ({ [`${POOL}/pool_test.go`]: 'pool/pool_test.go' }),
      file: async () => source
    }
    return verdicts((await triageWhole(world, {}, { source: { ...sourceOf(world), ...repository } })).report)
  }

  test('is not cleared by a bare `ok`', async () => {
    expect(await verdictsWith(SOURCE)).toEqual([`unconfirmed ${POOL}.TestSize`])
  })

  test('is cleared by a named pass, as is a test without a skip by a bare `ok`', async () => {
    const named = `=== RUN   TestSize\n--- PASS: TestSize (0.00s)\nPASS\nok  \t${POOL}\t0.004s`
    const cleared = [`flaky ${POOL}.TestSize (passes now)`]
    expect(await verdictsWith(SOURCE, named)).toEqual(cleared)
    expect(await verdictsWith(SOURCE.replace('t.Skip(', 't.Log('))).toEqual(cleared)
  })

  test.each([
    ['connect(t)', true],
    ['testutil.SkipIfOffline(t)', true],
    ['if testing.Short() {\n\t\tt.Skip("slow")\n\t}', false],
    ['// t.Skip("no longer")', false],
    ['weigh(t)', false]
  ])('with the body %j: %s', (body, canSkip) => {
    const source = `func weigh(t *testing.T) {}\nfunc connect(t *testing.T) {\n\tt.SkipNow()\n}\nfunc TestSize(t *testing.T) {\n\t${body}\n}\n`
    expect(silentSkips.canSkip(`${POOL}.TestSize/small`, source)).toBe(canSkip)
  })
})

test('a new package without tests, after the old failure, prints nothing that blocks', async () => {
  const change = recording('go/ends-cover').output
  const base = change.replace(/^testing: warning[^]*^ok .*\n/m, '')
  expect(base).not.toBe(change)
  const [before, after] = [base, change].map(output => jobLog(output, 1, 'go test -v -cover ./...'))
  expect(await outcomeOnBase(before, after)).toBe('excused')
})
