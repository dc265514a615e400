import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { triageRun } from '../../src/pipeline.ts'
import { judge } from '../../src/judge/judge.ts'
import {
  followedBy,
  job,
  OLD_FAILURE,
  OLD_TEST,
  onBrokenBase,
  quiet,
  skipped,
  testsWithOld
} from '../support/broken-base.js'
import {
  cases,
  ctest,
  failing,
  gtest,
  gtestXml,
  history,
  host,
  on,
  reseed,
  run,
  silent,
  text
} from '../support/simulate.js'
import { failedStep, SCOPE, sourceOf, TODAY, triage, triageText, verdicts } from '../support/triage.js'

beforeEach(() => reseed(5))

const outcomeOf = async world => (await triage(world)).outcome
const doubtOf = async world => (await triage(world)).findings.find(({ verdict }) => verdict === 'unconfirmed')
const TICKET = `known-issues: [{ test: ${OLD_TEST}, ticket: T-1, expiry: 2099-01-01 }]`

describe("a failed step's other output", () => {
  const printing = (onChange, onBase = '', options = { brokenRuns: 3 }) =>
    onBrokenBase(
      ({ unit, isChange }) => ({
        Linux: [job(['Check', 'make -k check', followedBy(unit, isChange ? onChange : onBase)])]
      }),
      options
    )

  test.each([
    'shop/label.py:2: error: Incompatible return value type',
    "shop/label.py:1:1: F401 'os' imported but unused",
    'would reformat shop/label.py',
    '[warn] Code style issues found in 2 files.',
    'diff --git a/api.json b/api.json',
    'Coverage for lines (57%) does not meet the threshold (90%)',
    './check.sh: line 9: linkcheck: command not found',
    'make: *** [Makefile:6: spelling] Error 1',
    '2d1',
    '3 high severity vulnerabilities',
    'cmp: EOF on api.json after byte 9',
    ' M docs/api.md',
    'src/label.ts',
    'bundle is 140 kB, over the 100 kB budget',
    'broken link: intro.md -> setup.md',
    'Expecting value: line 1 column 2 (char 1)'
  ])('blocks on the new line %s, and shows it', async line => {
    const report = await triage(printing(line))
    expect(verdicts(report)).toEqual([`preexisting ${OLD_TEST}`, 'unconfirmed job'])
    expect(report.findings[0].message).toBe(line.trim())
  })

  test.each([
    ['the same error on another line', 'a.py:9: error: bad type', 'a.py:4: error: bad type'],
    ['more files checked', 'checked 12 pages, 2 broken links', 'checked 10 pages, 2 broken links'],
    ['a longer wait', 'error: after 900 ms failed to lock', 'error: after 500 ms failed to lock'],
    ['fewer errors', 'Found 1 error', 'Found 3 errors'],
    ['fewer lines', 'kept a', 'kept a\nkept b'],
    ['a table of coverage', 'shop/tax.py   12   3   75%   4-6', '']
  ])('excuses beside %s', async (_, onChange, onBase) => {
    expect(await outcomeOf(printing(onChange, onBase))).toBe('excused')
  })

  test.each([
    ['3 widgets drifted', ''],
    ['3 widgets drifted', '2 widgets drifted'],
    ['drifted: cart\ndrifted: cart', 'drifted: cart'],
    ["a.c:3:1: warning: unused variable 'total'", '']
  ])('blocks on %j after the tests, whatever its words, if the base prints %j', async (onChange, onBase) => {
    expect((await doubtOf(printing(onChange, onBase))).message).toBe(onChange.split('\n')[0])
  })

  test('lets a number vary that varies on the base, or in a line that the green base prints', async () => {
    const world = lineOf =>
      onBrokenBase(({ unit, broken }) => ({ Linux: [job(['Check', './ci.sh', followedBy(unit, lineOf(broken))])] }))
    let size = 100
    expect(await outcomeOf(world(() => `archive has ${size++} bytes`))).toBe('excused')
    expect(await outcomeOf(world(broken => (broken ? `archive has ${size++} bytes` : '')))).toBe('excused')
    const passing = changed =>
      onBrokenBase(({ unit, isChange }) => ({
        Linux: [job(['Check', './ci.sh', followedBy(unit, isChange ? changed : '8/8 pages, 0 stale')])]
      }))
    expect(await outcomeOf(passing('9/9 pages, 0 stale'))).toBe('excused')
    expect(await outcomeOf(passing('8/9 pages, 0 stale'))).toBe('blocking')
    expect(await outcomeOf(passing('9/9 pages, 1 stale'))).toBe('blocking')
  })

  test('finds a new line among more old ones than the tail holds, and blocks on too many to compare', async () => {
    const rows = count => Array.from({ length: count }, (_, n) => `kept file_${n.toString(26)}x`).join('\n')
    expect(await outcomeOf(printing(rows(900), rows(900)))).toBe('excused')
    expect((await doubtOf(printing(`cart drifted\n${rows(900)}`, rows(900)))).message).toBe('cart drifted')
    expect((await doubtOf(printing(rows(2500), rows(2500)))).reason).toContain('too much')
  })

  test.each([
    ['./drift.sh || rc=1\npytest || rc=1\nexit $rc', 'blocking'],
    ['./drift.sh\npytest', 'excused'],
    ['eslint . || rc=1\npytest || rc=1\nexit $rc', 'excused']
  ])('before the tests counts only if its command shares the exit code: %j', async (script, outcome) => {
    const session =
      '=== test session starts ===\n=== short test summary info ===\nFAILED a.py::test_a - no\n=== 1 failed, 3 passed in 1.0s ==='
    const world = onBrokenBase(({ isChange, broken }) => {
      const before = isChange ? 'cart drifted' : 'all steady'
      const stream = broken
        ? failing(`${before}\n${session}`)
        : text(`${before}\n=== test session starts ===\n=== 4 passed in 1.0s ===`)
      return { Linux: [job(['Check', script, stream])] }
    })
    expect(await outcomeOf(world)).toBe(outcome)
  })

  test.each([
    ['one more error of the same text', 'a.py:4: error: bad type\na.py:9: error: bad type', 'a.py:4: error: bad type'],
    ['one more numbered case', 'case_3 FAILED\ncase_7 FAILED', 'case_3 FAILED'],
    ['a limit exceeded by far more', 'latency 900 ms exceeds 100 ms', 'latency 110 ms exceeds 100 ms'],
    ['another numbered name', 'error: table_7 is corrupt', 'error: table_3 is corrupt'],
    ['another numbered file', 'broken link in page7.md', 'broken link in page3.md'],
    ['more broken links', 'checked 10 pages, 5 broken links', 'checked 10 pages, 2 broken links'],
    ['a higher share', '3 of 40 checks failed', '2 of 40 checks failed'],
    ['a higher count', 'Found 4 errors', 'Found 3 errors'],
    [
      'a threshold missed by far more',
      'FAIL coverage 61% is below the minimum 80%',
      'FAIL coverage 79% is below the minimum 80%'
    ]
  ])('blocks on %s than the base has', async (_, onChange, onBase) => {
    expect(await outcomeOf(printing(onChange, onBase))).toBe('blocking')
  })

  test('blocks on an error that the base has fixed since', async () => {
    const world = printing('a.py:4: error: bad type')
    world.base[1] = { ...printing('', 'a.py:4: error: bad type').base[1] }
    expect(await outcomeOf(world)).toBe('blocking')
  })

  test('is looked at inside a failed entry', async () => {
    const inEntry = onBrokenBase(({ unit, isChange }) => ({
      Linux: [job(['Check', 'ctest', ctest({ all: followedBy(unit, isChange ? 'KeyError: stride' : 'fine') })])]
    }))
    expect((await doubtOf(inEntry)).message).toBe('KeyError: stride')
  })

  test('blocks on another exit code, as from a second tool that prints nothing', async () => {
    const world = onBrokenBase(({ unit, isChange }) => ({
      Linux: [job(['Check', './check.sh', { ...unit, exit: isChange ? 3 : 1 }])]
    }))
    expect((await doubtOf(world)).reason).toContain('exit code 3, and on the base with 1')
  })

  test("lets a wrapper echo a known issue, but not a second failed target's name", async () => {
    const world = lines => ({ ...printing(lines, '', { baseRuns: 0 }), config: TICKET })
    const echo = 'make: *** [Makefile:2: unit] Error 1\nnpm error Lifecycle script `test` failed'
    expect(await outcomeOf(world(echo))).toBe('excused')
    expect(await outcomeOf(world(`${echo}\nmake: *** [Makefile:4: spelling] Error 1`))).toBe('blocking')
    expect(await outcomeOf(world('integration tests failed'))).toBe('blocking')
  })

  test('gives a step of no known kind the line that its green runs lack', async () => {
    const noise = 'fatal error: cannot open the optional cache'
    const attempt = stream => ({ Docs: [job(['Links', './links.sh', stream])] })
    const report = await triage({
      run: run(attempt(failing(`${noise}\npage intro: 1 problem`))),
      base: history(1, () => attempt(text(noise)))
    })
    expect(report.findings.map(({ message }) => message)).toEqual(['page intro: 1 problem'])
  })
})

describe('work that an old failure kept from running', () => {
  const scripted = script => onBrokenBase(({ unit }) => ({ Linux: [job(['Check', script, unit])] }))

  test.each([
    ['./unit && ./e2e', 'the command `./e2e`'],
    ['cmake --build build\n./build/unit\nmypy shop', 'the command `mypy shop`'],
    ['./unit \\\n  --fast || exit 1\nmake lint', 'the command `make lint`'],
    ['set +e\n./unit && ./e2e\nmypy shop', 'the command `./e2e`'],
    ['if ! ./unit; then\n  echo no\n  exit 1\nfi\n./e2e', 'the command `./e2e`'],
    ['if ./unit; then\n  ./e2e\nelse\n  rc=1\nfi', 'the command `./e2e`'],
    ['./unit || { echo no; exit 1; }\n./e2e', 'the command `./e2e`'],
    ['set +e\n./unit\n[ $? -eq 0 ] || exit 1\n./e2e', 'the command `./e2e`'],
    ['./unit &\nwait $!\n./e2e', 'the command `./e2e`'],
    ["docker run image bash -c './unit && ./e2e'", 'the command `./e2e`'],
    ['bash -e <<EOF\n./unit\n./e2e\nEOF', 'the command `./e2e`'],
    ['both() {\n  ./unit\n  ./e2e\n}\nboth', 'the command `./e2e`'],
    ['./unit\nfind . | xargs shellcheck', 'the command `xargs shellcheck`'],
    ['./unit\npylint src/store', 'the command `pylint src/store`'],
    ['./unit\ntest -z "$(git status -s)"', 'the command `test -z $(git status -s)`'],
    ['./unit\n! grep -r TODO src', 'the command `grep -r TODO src`'],
    ['./unit | tee a.log\n! grep leak a.log', 'the command `grep leak a.log`'],
    ['./unit | tee a.log\ngrep -q PASSED a.log', 'the command `grep -q PASSED a.log`'],
    ['./unit\ngrep 1.2.0 CHANGES', 'the command `grep 1.2.0 CHANGES`'],
    ['./unit\n./cache-coherence.sh', 'the command `./cache-coherence.sh`'],
    ['./unit\n(cd docs && make html)', 'the command `make html`'],
    ['(./unit; ./e2e)', 'the command `./e2e`'],
    ['./unit\nsize=$(./measure)', 'the command `./measure`'],
    ['./unit | tee a.log\ngrep -c OK a.log', 'the command `grep -c OK a.log`'],
    ['rc=0\n./unit || rc=1\ncmp -s a b || rc=1\nexit $rc', 'the command `cmp -s a b`'],
    ['./unit || true\n./unit2 >/dev/null', 'the command `./unit2`'],
    ['./unit\nif then', 'the rest of the script'],
    ['for t in a b; do\n  ./unit $t\ndone', "the rest of the script's loop"]
  ])('in the script %j is %s', async (script, untested) => {
    expect(await doubtOf(scripted(script))).toMatchObject({ untested, reason: expect.stringContaining('not yours') })
  })

  test.each([
    './prepare.sh && cmake --build build --target tests && ./unit 2>&1 | tee unit.log',
    'rc=0\n./unit || rc=1\nmypy shop || rc=1\nexit $rc',
    './unit\ncoverage xml\necho done\nrm -rf scratch',
    'if [ -n "$GPU" ]; then\n  ./unit --gpu\nelse\n  ./unit\nfi',
    'if ! ./unit; then rc=1; fi\nmypy shop\nexit $rc',
    'for t in a b; do ./unit $t || rc=1; done\nexit $rc',
    'case $OS in\n  linux) ./unit;;\n  *) ./unit --slow;;\nesac',
    './unit\ngrep -r slow out || true',
    'go() {\n  ./unit\n}\ngo',
    "# it's quick\n./unit\n# ./e2e isn't ready",
    './unit\ngcovr --xml cov.xml\naws s3 cp cov.xml s3://bucket/\ndocker rm -f db',
    'set +e\n./unit\nrc=$?\nmypy shop\nexit $rc'
  ])('is none in the script %j', async script => {
    expect(await outcomeOf(scripted(script))).toBe('excused')
  })

  test.each([
    [
      'make unit lint',
      '',
      'make: *** [Makefile:2: unit] Error 1',
      'the command `make lint` and the rest of `make unit`'
    ],
    ['make -k unit lint', '', 'make: *** [Makefile:2: unit] Error 1', undefined],
    ['npm test', '> shop@1.0.0 test\n> ./unit && eslint .', '', 'the command `eslint .`'],
    ['npm test', '> shop@1.0.0 test\n> eslint . && ./unit', '', undefined]
  ])(
    'under %s, which first prints %j, is found in what the wrapper prints',
    async (script, before, after, untested) => {
      const world = onBrokenBase(
        ({ unit }) => {
          const lines = [...before.split('\n').map(row => [0, row]), ...followedBy(unit, after).lines]
          return { Linux: [job(['Check', script, { ...unit, lines }])] }
        },
        { brokenRuns: 3 }
      )
      expect((await doubtOf(world))?.untested).toBe(untested)
    }
  )

  test.each([
    ['tsc && npm test', 'blocking'],
    ['npm ci && tsc', 'excused']
  ])('after an old type error in %s makes the run %s', async (script, outcome) => {
    const jobs = () => ({ Types: [job(['Check', script, failing("a.ts(1,5): error TS2322: Type 'a' is wrong.")])] })
    expect(await outcomeOf(onBrokenBase(jobs))).toBe(outcome)
  })

  test.each([
    ['go test ./cart ./tax\ngo test ./e2e', 'the command `go test ./e2e`'],
    ['go build ./...\ngo vet ./...\ngo test ./...', undefined]
  ])('in %j, whose one test command runs two packages, is %s', async (script, untested) => {
    const printed =
      '--- FAIL: TestCart (0.00s)\n    cart_test.go:9: no index\nFAIL\nFAIL\tshop/cart\t0.01s\nok  \tshop/tax\t0.01s\nFAIL'
    const world = onBrokenBase(() => ({ Linux: [job(['Check', script, failing(printed)])] }))
    expect((await doubtOf(world))?.untested).toBe(untested)
  })

  test.each([
    ['go test ./tax\ngo test ./...', undefined],
    ['go test ./tax/...\ngo test ./cart\ngo test ./e2e', 'the command `go test ./e2e`'],
    ['go test ./tax $MORE\ngo test ./e2e', 'the command `go test ./e2e`'],
    ['go test ./...\ngo test -race ./cart', 'the command `go test -race ./cart`']
  ])('in %j, where the second package fails, is %s', async (script, untested) => {
    const printed =
      'ok  \tshop/tax\t0.01s\n--- FAIL: TestCart (0.00s)\n    cart_test.go:9: no index\nFAIL\nFAIL\tshop/cart\t0.01s\nFAIL'
    const world = onBrokenBase(() => ({ Linux: [job(['Check', script, failing(printed)])] }))
    expect((await doubtOf(world))?.untested).toBe(untested)
  })

  test('is none after a build, when only a report shows the tests', async () => {
    const world = onBrokenBase(({ unit }) => {
      const upload = { name: 'junit', files: { 'a.xml': gtestXml(unit) } }
      const steps = [['Check', 'cmake --build out/\n./unit', silent(unit)]]
      return { Linux: [on(host('hosted'), null, { steps, upload })] }
    })
    expect(await outcomeOf(world)).toBe('excused')
  })

  test('inside a called script shows in what the green base went on to print', async () => {
    const world = more =>
      onBrokenBase(({ unit, broken }) => ({ Linux: [job(['Check', './ci.sh', broken ? unit : more(unit)])] }))
    const second = unit =>
      followedBy(
        unit,
        gtest(cases(2, 1))
          .lines.map(([, row]) => row)
          .join('\n')
      )
    expect((await doubtOf(world(second))).untested).toBe('the rest of `./ci.sh`')
    expect((await doubtOf(world(unit => followedBy(unit, 'Uploading coverage')))).untested).toBe(
      'the rest of `./ci.sh`'
    )
    expect(await outcomeOf(world(unit => followedBy(unit, 'Done in 3s')))).toBe('excused')
  })

  test.each([
    ['./ci.sh', 'blocking'],
    ['python tools/run_tests.py', 'blocking'],
    ['make check', 'blocking'],
    ['make -k check', 'excused'],
    ['python build_tools/github_actions/test_executable_scripts/test_runner.py', 'excused'],
    ['timeout 600 ./build/unit', 'excused']
  ])('under %s, with no green base to show what follows, makes the run %s', async (script, outcome) => {
    const world = onBrokenBase(({ unit }) => ({ Linux: [job(['Check', script, unit])] }), { brokenRuns: 3 })
    expect(await outcomeOf(world)).toBe(outcome)
  })

  test('comes with the edit that would let it run', async () => {
    const nextStep = async world => (await doubtOf(world)).nextStep
    const underMake = onBrokenBase(({ unit }) => ({ Linux: [job(['Check', 'make check', unit])] }), { brokenRuns: 3 })
    expect(await nextStep(underMake)).toContain('`make -k`')
    expect(await nextStep(withStep(['GPU', './e2e', quiet()]))).toContain('`if: ${{ !cancelled() }}`')
    expect(await nextStep({ ...scripted('./unit\n./e2e'), config: TICKET })).toContain('run --excuse-known')
  })

  test("includes the tests that a report lacks after its last one, by the green base's order", async () => {
    const tests = Array.from({ length: 13 }, (_, n) => ({ name: n === 6 ? OLD_TEST : `Shelf.Case${n}`, ms: 5 }))
    const reporting = (list, options) => {
      const stream = gtest(list, options)
      return {
        Linux: [on(host('hosted'), silent(stream), { upload: { name: 'junit', files: { 'a.xml': gtestXml(stream) } } })]
      }
    }
    const stopped = () => reporting(tests.slice(0, 7), OLD_FAILURE)
    const world = { run: run(stopped()), base: history(2, age => (age === 0 ? stopped() : reporting(tests))) }
    expect((await doubtOf(world)).untested).toBe('6 other tests')
  })

  const withStep = step => onBrokenBase(({ unit }) => ({ Linux: [job(['Unit', './unit', unit], step)] }))
  test.each([
    ['Two GPUs', './e2e', quiet, 'blocking'],
    ['Build the docs', 'make html', quiet, 'blocking'],
    ['Publish', './publish.sh', () => gtest(cases(3, 1)), 'blocking'],
    ['Enforce the coverage threshold', './covered.sh', quiet, 'blocking'],
    ['Upload test results', 'actions/upload-artifact@v7', quiet, 'excused'],
    ['Keep the wheels', 'actions/upload-artifact@v7', quiet, 'excused'],
    ['Coverage', 'pytest --cov', quiet, 'blocking'],
    ['Cache tests', './go.sh', quiet, 'blocking'],
    ['Linux Release', './go.sh', quiet, 'blocking'],
    ['Clean up', './tidy.sh', quiet, 'blocking'],
    ['Last words', 'docker compose down\nrm -rf scratch', quiet, 'excused'],
    ['Clean up', 'rm -rf scratch\ngit diff --exit-code', quiet, 'blocking']
  ])('in the skipped step %s (%s) is judged by what it did on the base', async (name, command, stream, outcome) => {
    expect(await outcomeOf(withStep([name, command, stream()]))).toBe(outcome)
  })

  test('is not a step that the green base skips too', async () => {
    const world = withStep(['Windows tests', './e2e', quiet()])
    world.base[2].jobs[0].record.steps.find(({ name }) => name === 'Windows tests').conclusion = 'skipped'
    expect(await outcomeOf(world)).toBe('excused')
  })

  const withJob = (name, step) =>
    onBrokenBase(({ unit }) => ({ Linux: [job(['Unit', './unit', unit])], [name]: [job(step)] }), {
      last: [name],
      skip: true
    })
  test.each([
    ['GPU', ['Go', './go.sh', quiet()], 'blocking'],
    ['Release', ['Smoke tests', './smoke.sh', quiet()], 'blocking'],
    ['Release', ['Go', './go.sh', gtest(cases(3, 1))], 'blocking'],
    ['Deploy docs', ['Deploy', 'actions/deploy-pages@v4', quiet()], 'excused'],
    ['After', ['Notify the channel', './tell.sh', quiet()], 'blocking'],
    ['After', ['Go', 'aws s3 sync out s3://docs', quiet()], 'excused']
  ])('in the skipped job %s is judged by what it did on the base', async (name, step, outcome) => {
    expect(await outcomeOf(withJob(name, step))).toBe(outcome)
  })

  test('is not a job that was skipped before the failure, or on the green base too', async () => {
    const early = withJob('GPU', ['Go', './go.sh', quiet()])
    const [linux, gpu] = early.run.jobs.map(({ record }) => record)
    gpu.started_at = gpu.completed_at = linux.started_at
    const always = withJob('GPU', ['Go', './go.sh', quiet()])
    skipped(always.base[2], ['GPU'])
    expect([await outcomeOf(early), await outcomeOf(always)]).toEqual(['excused', 'excused'])
  })
})

describe('a linter that fails on the base too', () => {
  const OLD = 'shop/cart.py:4:80: E501 line too long (90 > 79 characters)'
  const linting = (script, onChange, ...more) =>
    onBrokenBase(({ isChange, broken }) => ({
      Style: [job(['Lint', script, broken ? failing(isChange ? onChange : OLD) : quiet()], ...more)]
    }))

  test.each([
    ['pycodestyle shop', OLD.replace(':4:', ':9:'), 'excused'],
    ['pip install flake8\npython -m flake8', OLD, 'excused'],
    ['pycodestyle shop', `${OLD}\n${OLD.replace(':4:', ':9:')}`, 'blocking'],
    ['pycodestyle shop', OLD.replace('cart', 'tax'), 'blocking'],
    ['pycodestyle shop', `${OLD}\ncart drifted`, 'blocking'],
    ['pycodestyle shop\nmypy shop', OLD, 'blocking'],
    ['./lint.sh', OLD, 'blocking']
  ])('as %j, printing %j, makes the run %s', async (script, printed, outcome) => {
    expect(await outcomeOf(linting(script, printed))).toBe(outcome)
  })

  test('does not excuse the steps that it kept from running', async () => {
    expect((await doubtOf(linting('flake8', OLD, ['Unit', './unit', quiet()]))).untested).toBe('the step `Unit`')
  })
})

test('of two failed steps, the first leads the finding', async () => {
  const log =
    failedStep('fatal: no manifest found').replace(/.*Cleaning up.*\n/, '') +
    failedStep('error: no workspace').replaceAll('work.sh', 'next.sh')
  expect((await triageText(log)).findings.map(({ message }) => message)).toEqual([
    expect.stringContaining('no manifest')
  ])
})

test('a failure that the log and the report word differently is compared with the source that the base has', async () => {
  const tests = testsWithOld()
  const upload = { name: 'junit', files: { 'a.xml': gtestXml(gtest(tests, OLD_FAILURE)) } }
  const logged = gtest(tests, { fail: { [OLD_TEST]: 'in the words of the console' } })
  const jobs = stream => ({ Linux: [on(host('hosted'), stream, { upload })] })
  expect(await outcomeOf({ run: run(jobs(logged)), base: history(1, () => jobs(silent(logged))) })).toBe('excused')
})

describe('evidence', () => {
  const plain = () => onBrokenBase(({ unit }) => ({ Linux: [job(['Unit', './unit', unit])] }))

  test('that stops before the end of the job excuses nothing', async () => {
    const world = plain()
    expect(await outcomeOf(world)).toBe('excused')
    world.run.jobs[0].log = world.run.jobs[0].log.replace(/.*Cleaning up orphan.*\n/, '')
    expect((await doubtOf(world)).reason).toContain("stops before the job's end")
  })

  test('in a report does not stand in for the lost log of a red job', async () => {
    const world = onBrokenBase(({ unit }) => ({
      Linux: [on(host('hosted'), silent(unit), { upload: { name: 'junit', files: { 'a.xml': gtestXml(unit) } } })]
    }))
    expect(await outcomeOf(world)).toBe('excused')
    world.run.jobs[0].log = null
    expect(await outcomeOf(world)).toBe('blocking')
  })

  test('of the base is not hidden by a newer base job that no runner took, as it is by a lost log', async () => {
    const world = plain()
    const [newest] = world.base[0].jobs
    newest.log = null
    expect(await outcomeOf(world)).toBe('blocking')
    Object.assign(newest.record, { conclusion: 'cancelled', steps: [], runner_name: '' })
    newest.annotations = ['The job has exceeded the maximum execution time while awaiting a runner for 24h0m0s']
    expect(await outcomeOf(world)).toBe('excused')
  })

  test('in a local file that is cut short is not made up for by a later attempt', async () => {
    const xml = gtestXml(gtest(cases(20, 1)))
    expect((await triageText(xml, xml)).outcome).toBe('passed')
    expect((await triageText(xml.slice(0, xml.length >> 1), xml)).outcome).toBe('blocking')
  })

  test('of a base that has dropped the test excuses nothing, unless that run is of another tier or never got to the tests', async () => {
    const world = newest => ({
      ...plain(),
      base: [run({ Linux: [job(['Unit', './unit', newest])] }, { daysAgo: 0.5, base: true }), ...plain().base]
    })
    expect((await doubtOf(world(gtest(cases(5, 1))))).reason).toContain('the change brought it back')
    expect(await outcomeOf(world(ctest({ unit_quick: gtest(cases(5, 1)) })))).toBe('excused')
    expect(await outcomeOf(world(failing('curl: (6) Could not resolve host: example.org')))).toBe('excused')
  })
})

describe("the run's jobs", () => {
  const green = () => ({ run: run({ plan: [job(['Plan', './plan.sh', quiet()])] }) })
  const red = () => ({
    run: run({ 'Unit tests (3.13)': [job(['Unit', './unit', gtest(testsWithOld(), OLD_FAILURE)])] })
  })
  async function judgeWith(world, facts) {
    const source = sourceOf(world)
    const { evidence } = await triageRun(source, {
      scope: SCOPE,
      config: { path: '', read: source.config },
      date: TODAY
    })
    return judge(
      { ...evidence, ...facts, run: { ...evidence.run, status: 'in_progress', conclusion: null } },
      DEFAULT_CONFIG,
      TODAY
    )
  }

  test('that are still going keep it from passing', async () => {
    expect((await judgeWith(green(), { pendingJobs: ['test'] })).findings).toMatchObject([
      { outcome: 'blocking', subjects: [{ job: 'test' }] }
    ])
  })

  test('that only `needs` knows to have failed block it', async () => {
    const needs = { plan: 'success', test: 'failure' }
    expect(verdicts(await judgeWith(green(), { needs }))).toEqual(['unconfirmed job'])
    const spelt = { 'unit-tests': 'failure' }
    expect(verdicts(await judgeWith(red(), { needs: spelt }))).toEqual([`unconfirmed ${OLD_TEST}`])
    expect(verdicts(await judgeWith(red(), { needs: { ...spelt, lint: 'cancelled' } }))).toHaveLength(2)
  })

  test('that may fail do not block a run that GitHub or `needs` calls green', async () => {
    const world = red()
    expect((await judgeWith(world, { needs: { 'unit-tests': 'success' } })).outcome).toBe('passed')
    expect((await judgeWith(world, { needs: { other: 'success' } })).outcome).toBe('blocking')
    world.run.attempts[0].conclusion = 'success'
    expect(await triage(world)).toMatchObject({
      outcome: 'passed',
      findings: [{ yours: true, subjects: [{ stillFailing: true }] }]
    })
  })

  test.each([
    ['if [ "failure" != "success" ]; then exit 1; fi', '', 'excused'],
    ['exit 1', '', 'excused'],
    ['re-actors/alls-green@release/v1', '', 'excused'],
    ['python summary.py', 'The following jobs failed: linux', 'excused'],
    ['python summary.py', 'Linux: failure', 'excused'],
    ['python summary.py', 'lexer: failure', 'blocking'],
    ['jq -e .ok results.json', '', 'blocking'],
    ['./all.sh', 'Some checks failed', 'blocking'],
    ['test -f dist/app.js', '', 'blocking'],
    ['python summary.py', 'KeyError: jobs\nThe following jobs failed: linux', 'blocking']
  ])('are roll-ups by what they do: %s printing %j', async (script, printed, outcome) => {
    const jobs = ({ unit }) => ({
      Linux: [job(['Unit', './unit', unit])],
      'CI Summary': [job(['Evaluate', script, failing(printed)])]
    })
    expect(await outcomeOf(onBrokenBase(jobs, { last: ['CI Summary'] }))).toBe(outcome)
  })
})

test.each([
  ['Images', './resize.sh', 'One or more jobs failed: thumbnails', 'blocking'],
  ['Run all tests', './all.sh', 'Some jobs failed', 'blocking'],
  ['Merge', './decide.sh', 'The following jobs failed: linux', 'excused'],
  ['Merge', 'python workflow_summary.py', 'Some jobs failed', 'excused'],
  ['Merge', 'echo Some jobs failed; exit 1', 'Some jobs failed', 'excused'],
  ['CI Status', './decide.sh', 'Some jobs failed', 'excused']
])('the job %s, in which %s prints %j, leaves the run %s', async (name, script, printed, outcome) => {
  const jobs = ({ unit, isChange }) => ({
    Linux: [job(['Unit', './unit', unit])],
    [name]: [job(['Go', script, isChange ? failing(printed) : quiet()])]
  })
  expect(await outcomeOf(onBrokenBase(jobs, { last: [name] }))).toBe(outcome)
})

describe('a pass in a narrower run', () => {
  const tests = testsWithOld()
  const alone = tests.filter(({ name }) => name === OLD_TEST)

  test('does not clear a failure that came after other tests', async () => {
    const attempts = retry => ({
      run: run({ Linux: [job(['Unit', './unit', gtest(tests, OLD_FAILURE)]), job(['Unit', './unit', gtest(retry)])] })
    })
    expect(await outcomeOf(attempts(alone))).toBe('blocking')
    expect(await outcomeOf(attempts(tests.slice(0, 7)))).toBe('passed')
  })

  test('clears none of the failures if a quiet run passes too few tests to hold them all', async () => {
    const failed =
      '=== short test summary info ===\nFAILED a.py::test_a - no\nFAILED a.py::test_b - no\n2 failed, 3 passed in 1.0s\n'
    expect((await triageText(failed, '4 passed in 1.0s\n')).outcome).toBe('blocking')
    expect((await triageText(failed, '5 passed in 1.0s\n')).outcome).toBe('passed')
  })

  test('does not clear a failure of the same name in another tool', async () => {
    const failed = gtest(alone, OLD_FAILURE)
      .lines.map(([, row]) => row)
      .join('\n')
    expect((await triageText(`${failed}\nTAP version 13\nok 1 - ${OLD_TEST}\n1..1\n`)).outcome).toBe('blocking')
  })

  test("does when it is a green job's own retry", async () => {
    const retried = {
      ...followedBy(
        gtest(tests, OLD_FAILURE),
        gtest(alone)
          .lines.map(([, row]) => row)
          .join('\n')
      ),
      status: 'Passed'
    }
    const report = await triage({ run: run({ Linux: [job(['Unit', './retry.sh', retried])] }) }, { logs: 'all' })
    expect(verdicts(report)).toEqual([`flaky ${OLD_TEST} (passes now)`])
  })
})
