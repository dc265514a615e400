import { withAdvice } from '../../src/judge/advice/advise.ts'
import { commandsOf, reproduceCommands } from '../../src/judge/advice/reproduce.ts'

const failed = (harness, test, invocation, more) => ({ test, suspects: [], session: { harness, invocation, ...more } })
const inEntry = (invocation, more) => failed('gtest', 'A.b', invocation, { entry: 'kiln', ...more })
const inScript = (script, stepVariables) => failed('pytest', 'tests/a.py::b', { script, stepVariables })
/** The command without its check that a test ran, which the tests with installed tools exercise. */
const lineOf = test =>
  commandsOf('regression', test)
    .command?.replace(/^\((.*) 2>&1; echo .*/, '$1')
    .replace('unset GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX && ', '')

// prettier-ignore
test.each([
  [{ command: '/b/my\\ kiln "--gtest_filter=*" "--gtest_repeat=9" "--size" "a  b"', folder: '/b' }, "cd /b && '/b/my kiln' --size 'a  b' --gtest_filter=A.b"],
  [{ command: '/b/kiln "$(touch x); `y`"' }, "/b/kiln '$(touch x); `y`' --gtest_filter=A.b"],
  [{ command: '/usr/bin/cmake "-E" "env" "HOT=1" "/b/kiln"' }, 'HOT=1 /b/kiln --gtest_filter=A.b'],
  [{ command: '/b/kiln', variables: ['P=path_list_prepend:/lib', 'API_TOKEN=abc', 'URL=https://a:***@b', 'GTEST_SHARD_INDEX=1'] }, 'P=/lib:"$P" /b/kiln --gtest_filter=A.b'],
  [{ command: '/__w/libs/libs/build/bin/kiln "--data=/__w/libs/libs/data"', folder: '/__w/libs/libs/build/test' }, 'cd build/test && ../bin/kiln --data=../../data --gtest_filter=A.b'],
  [{ command: 'D:\\a\\libs\\libs\\build\\kiln.exe', folder: 'D:/a/libs/libs/build' }, 'cd build && ./kiln.exe --gtest_filter=A.b']
])("an entry's command is quoted anew: %j", (invocation, line) => {
  expect(lineOf(inEntry(invocation))).toBe(line)
})

test.each(['/bin/sh "-c" "touch x"', '/opt/bin/python3 "run.py"', '/b/run.sh', 'rm "-rf" "x"', '/b/kiln "a"b"'])(
  'the entry %s is started only through ctest, and not at all if it has a filter',
  command => {
    expect(lineOf(inEntry({ command, project: '/b' }))).toBe(
      "cd /b && GTEST_FILTER=A.b ctest -V --no-tests=error -R '^kiln$'"
    )
    expect(lineOf(inEntry({ command }, { filter: 'A.*' }))).toBeUndefined()
  }
)

// prettier-ignore
test.each([
  ['cd a\ncd b && X=1 timeout 60 uv run pytest -n 4 --device gpu \\\n --cov src tests 2>&1 | tee log', '(cd a/b && X=1 uv run pytest tests/a.py::b --device gpu)'],
  ['export A=$MODE B=$(date)\npython -m pytest -p kiln --slow tests # all', 'A=fast python -m pytest tests/a.py::b -p kiln --slow'],
  ['flake-triage run --stall 5m -- pytest --slow', 'pytest tests/a.py::b --slow'],
  ['npx -y flake-triage@1 run -- env X=1 pytest --slow', 'X=1 pytest tests/a.py::b --slow'],
  ['node tools/flake-triage/dist/cli.js run -- pytest --slow', 'pytest tests/a.py::b --slow'],
  ['pytest --device $UNKNOWN', 'pytest tests/a.py::b'],
  ['pytest --one\npytest --two', 'pytest tests/a.py::b'],
  ['if true; then cd a; fi\npytest --slow', 'pytest tests/a.py::b']
])("only what is certain is taken from the step's script %j", (script, line) => {
  expect(lineOf(inScript(script, ['MODE=fast'])).replace('MODE=fast ', '')).toBe(line)
})

test('a case inside a Bazel target is not sent to ctest', () => {
  expect(lineOf(inEntry({}, { entry: '//kiln:test', driver: 'bazel' }))).toBeUndefined()
})

test("the step's settings are kept, and its secrets and machine paths are not", () => {
  const variables = ['DEVICE=gpu', 'PYTHONPATH=src', 'JAVA_HOME=/opt/java', 'DB_PASSWORD=abc', 'X=***', 'BASH_ENV=x']
  expect(lineOf(inScript('', variables))).toBe('DEVICE=gpu PYTHONPATH=src pytest tests/a.py::b')
})

test.each(['-p evil', 'a.py::b[***]', 'a.py::b[\u001b[2J]', '(tests that pytest did not name)'])(
  'the name %j gets no command',
  test => expect(lineOf(failed('pytest', test))).toBeUndefined()
)

describe('the short command', () => {
  // prettier-ignore
  test.each([
    [{ command: '/b/kiln', variables: ['GTEST_SHARD_INDEX=1'] }, 'flake-triage run --filtered -- /b/kiln --gtest_filter=A.b'],
    [{ command: '/b/kiln', folder: '/b', variables: ['LD_PRELOAD=a.so'] }, '(cd /b && flake-triage run --filtered -- env LD_PRELOAD=a.so /b/kiln --gtest_filter=A.b)'],
    [{ command: '/b/cxx=17/kiln', variables: ['HOT=1'] }, 'HOT=1 flake-triage run --filtered -- /b/cxx=17/kiln --gtest_filter=A.b']
  ])('leaves the checks to run: %j', (invocation, line) => {
    expect(commandsOf('regression', inEntry(invocation)).shortCommand).toBe(line)
  })

  test('is not needed for a tool that fails by itself when no test matches, unless the test hangs', () => {
    expect(commandsOf('regression', inScript('pytest'))).toEqual({ command: 'pytest tests/a.py::b' })
    expect(commandsOf('hang', { ...inScript('pytest'), stallMinutes: 3 }).shortCommand).toBe(
      'flake-triage run --stall 3m -- pytest tests/a.py::b'
    )
  })

  test('has the same guard where the program must be filled in', () => {
    expect(reproduceCommands({ verdict: 'regression', subjects: [{ test: 'A.b', harness: 'gtest' }] })).toEqual([
      'flake-triage run --filtered -- "$TEST_BINARY" --gtest_filter=A.b'
    ])
  })
})

describe('the next command', () => {
  const URL = 'https://github.com/acme/libs/actions/runs/1'
  const test1 = inEntry({ command: '/b/kiln "--gtest_filter=A.*"', variables: ['GTEST_SHARD_INDEX=1'] }, { seed: 5 })
  const advise = (finding, more) =>
    withAdvice({ nextStep: 'Look.', subjects: [{ test: 'A.b' }], ...finding }, [{ ...test1, ...more }], URL)

  test.each([
    [{ verdict: 'hang', stack: 'wait()' }, 'quarantine'],
    [{ verdict: 'order-dependent' }, 'isolate'],
    [{ verdict: 'flaky', yours: true, isNew: true }, 'stress'],
    [{ verdict: 'flaky', yours: true, isNew: false }, 'stress'],
    [{ verdict: 'flaky', yours: false }, 'quarantine']
  ])('for %j is %s', (finding, name) => {
    const { nextStep, nextCommand } = advise(finding)
    expect([nextStep, nextCommand]).toEqual(Array(2).fill(expect.stringContaining(`flake-triage ${name}`)))
  })

  test('for a hang with no stack is run, with the limit that the rule chose', () => {
    expect(advise({ verdict: 'hang' }, { stallMinutes: 12 }).nextCommand).toBe(
      'flake-triage run --filtered --stall 12m -- /b/kiln --gtest_filter=A.b --gtest_shuffle --gtest_random_seed=5'
    )
  })

  test('gives isolate the whole run, with its filter, shard, seed and suspects', () => {
    expect(advise({ verdict: 'flaky' }, { suspects: ['A.a'] }).nextCommand).toBe(
      "GTEST_SHARD_INDEX=1 flake-triage isolate --test A.b --suspect A.a -- /b/kiln '--gtest_filter=A.*' --gtest_shuffle --gtest_random_seed=5"
    )
  })

  test('is never quarantine for a regression or a whole suite', () => {
    expect(advise({ verdict: 'regression' }).nextCommand).toBeUndefined()
    expect(advise({ verdict: 'hang', stack: 'wait()' }, { isSuite: true }).nextCommand).toBeUndefined()
  })
})
