// A shortcut never spans two chunks, so a log that comes a line at a time is read without any.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { BUILD_ERRORS } from '../../src/read/logs/build-errors.ts'
import { OTHER_ENDINGS } from '../../src/read/logs/endings.ts'
import { FACTS } from '../../src/read/logs/facts.ts'
import { PROGRESS } from '../../src/read/logs/progress.ts'
import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { LineSplitter } from '../../src/read/console/lines.ts'
import { KeptResults, Output } from '../../src/read/console/output.ts'
import { SIGNS } from '../../src/read/console/failure-signs-table.ts'
import { IN_STEPS } from '../../src/read/tools/consoles.ts'

const SETTINGS = {
  seed: Number(process.env.PROPERTY_SEED ?? 20261120),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 300) / 15
}

const gtestCase = (n, fails, printed = []) => [
  `[ RUN      ] Kiln.Heats/${n}`,
  ...printed,
  ...(fails ? ['kiln.cpp:9: Failure', 'too cold'] : []),
  `[${fails ? '  FAILED  ' : '       OK '}] Kiln.Heats/${n} (${n} ms)`
]
const PLAN = '[==========] Running 900 tests from 1 test suite.'
const CHATTER = ['solver [naive] took 3 ms', 'error: none', '', 'kiln.cpp:9: Failure']

/** For each tool, its first lines and the lines of one test. */
const TOOLS = {
  GoogleTest: [[PLAN], gtestCase],
  ctest: [
    ['Test project /w', '    Start 7: all', '7: Test command: /w/all', `7: ${PLAN}`],
    (n, fails) => gtestCase(n, fails, CHATTER.slice(0, n % 5)).map(line => `7: ${line}`)
  ],
  pytest: [
    ['=== test session starts ===', 'collected 900 items'],
    (n, fails) => [`tests/test_kiln.py::test_heats[${n}] ${fails ? 'FAILED' : 'PASSED'}   [ 12%]`]
  ],
  'pytest with times': [
    ['=== test session starts ===', 'collected 900 items'],
    (n, fails) => [
      `test_kiln.py::test_${n} ${fails ? 'FAILED' : 'PASSED'}${n % 5 ? ` [${n}.0${n}s]` : ''}${' '.repeat(1 + (n % 3))}[ 12%]`
    ]
  ],
  xdist: [
    ['=== test session starts ===', 'created: 2/2 workers'],
    (n, fails) => [`test_kiln.py::test_${n} `, `[gw0] [ 12%] ${fails ? 'FAILED' : 'PASSED'} test_kiln.py::test_${n} `]
  ],
  lit: [['-- Testing: 900 tests --'], (n, fails) => [`${fails ? 'FAIL' : 'PASS'}: KILN :: a/${n}.ll (${n} of 900)`]],
  cargo: [['running 900 tests'], (n, fails) => [`test kiln::heats_${n} ... ${fails ? 'FAILED' : 'ok'}`]],
  TAP: [['1..400'], (n, fails) => [`${fails ? 'not ok' : 'ok'} ${n + 1} ${n % 2 ? '- ' : ''}heats ${n}`]],
  build: [[], (n, fails) => [fails ? `a${n}.c:1:2: error: too cold` : `[${n}/900] Building C object error${n}.o`]]
}

const STRAY = [
  '',
  'heartbeat',
  '##[error]out of coal',
  '##[error]Process completed with exit code 1.',
  '\u001b[0m',
  '7: [ RUN      ] Door.Shuts',
  '[ RUN      ] Door.Shuts',
  'CMake Error at a.cmake:1 (message):',
  '[web] === test session starts ===',
  '-'.repeat(79)
]

const plan = fc.record({
  tests: fc.integer({ min: 70, max: 500 }),
  failing: fc.array(fc.nat(500), { maxLength: 5 }),
  strays: fc.array(fc.tuple(fc.nat(), fc.constantFrom(...STRAY)), { maxLength: 4 }),
  stamped: fc.boolean(),
  end: fc.constantFrom('', '##[error]The action has timed out.', '##[error]Process completed with exit code 1.'),
  namedPasses: fc.constantFrom(20, 100_000),
  chunkBytes: fc.integer({ min: 300, max: 70_000 })
})

function linesOf([head, linesOfTest], { tests, failing = [], strays = [], stamped, end = '' }) {
  // Names repeat, so that a failed test may pass later.
  const lines = [...head, ...Array.from({ length: tests }, (_, n) => linesOfTest(n % 150, failing.includes(n))).flat()]
  for (const [at, stray] of strays) lines.splice(at % lines.length, 0, stray)
  const stamp = n => (stamped ? `${new Date(1_790_000_000_000 + n * 900).toISOString().replace('Z', '0000Z')} ` : '')
  return [...lines, end].map((line, n) => `${stamp(n)}${line}\n`)
}

async function expectSameInChunks(lines, chunkBytes, options) {
  const bytes = Buffer.from(lines.join(''))
  const chunks = Array.from({ length: Math.ceil(bytes.length / chunkBytes) }, (_, n) =>
    bytes.subarray(n * chunkBytes, (n + 1) * chunkBytes)
  )
  const read = async parts => JSON.stringify(await readLog(parts, { ...DEFAULT_CONFIG, ...options }))
  expect(await read(chunks)).toBe(await read(lines.map(line => Buffer.from(line))))
}

test.each(Object.keys(TOOLS))(
  'a long log of %s reads the same line by line as in chunks of any size',
  async tool => {
    await fc.assert(
      fc.asyncProperty(plan, async spec => {
        await expectSameInChunks(linesOf(TOOLS[tool], spec), spec.chunkBytes, { namedPasses: spec.namedPasses })
      }),
      SETTINGS
    )
  },
  3_600_000
)

test.each(['GoogleTest', 'ctest', 'pytest', 'pytest with times', 'xdist', 'lit', 'cargo'])(
  'most passes of %s are never cut into lines',
  tool => {
    const output = new Output({ origin: 'log', source: '' }, new KeptResults(), IN_STEPS)
    let linesRead = 0
    const sink = { read: (text, stamp) => (linesRead++, output.read(text, stamp)), shortcut: () => output.shortcut() }
    const lines = linesOf(TOOLS[tool], { tests: 1000, stamped: true })
    new LineSplitter(sink).push(lines.join(''))
    expect(linesRead).toBeLessThan(lines.length / 10)
    expect(output.tail.count).toBe(lines.length)
  }
)

const CONSOLES = join(import.meta.dirname, '../fixtures/consoles')
const recordedLogs = readdirSync(CONSOLES, { recursive: true })
  .filter(path => path.endsWith('.log'))
  .map(path => readFileSync(join(CONSOLES, path), 'utf8').split('\n'))

/** A line of each kind that some reader looks for. */
const WATCHED = [
  ...[SIGNS, BUILD_ERRORS, FACTS, OTHER_ENDINGS, PROGRESS].flat().map(({ example }) => example),
  ...STRAY,
  ...['#7 0.31 error: cold', 'db-1  | FAIL', 'Attaching to db', 'db | fatal: cold', ' > [2/3] RUN make:', '------'],
  ...['> eslint .', 'a.c:3: warning: unused', '   fail(cold)', 'travis_fold:start:a', 'Post job cleanup.'],
  ...['[web] a.py::test_a FAILED', '[web] ordinary', ' Container db  Started', 'er\u001b[0mror: cold', '10:00:01 late'],
  ...['[flake-triage] imitated', 'trailing  ', 'wide ✖ é', `${'x'.repeat(3000)} error: ${'x'.repeat(3000)}`]
]

test('a long log of other programs reads the same line by line as in chunks', async () => {
  const filler = count =>
    Array.from({ length: count }, (_, n) => (n % 9 === 8 ? '' : `[${n}/900] Building C object shelf${n}.o`))
  const piece = fc.oneof(
    { weight: 20, arbitrary: fc.constantFrom(...WATCHED).map(line => [line]) },
    { weight: 20, arbitrary: fc.nat(12).map(filler) },
    { weight: 1, arbitrary: fc.constantFrom(filler(300), ...recordedLogs) }
  )
  await fc.assert(
    fc.asyncProperty(plan, fc.array(piece, { minLength: 30, maxLength: 60 }), async (spec, pieces) => {
      const lines = linesOf([[...filler(520), ...pieces.flat()]], { ...spec, tests: 0 })
      await expectSameInChunks(lines, spec.chunkBytes)
    }),
    { ...SETTINGS, numRuns: SETTINGS.numRuns * 3 }
  )
}, 3_600_000)

const loggedByTests = count =>
  Array.from({ length: count }, (_, n) => `12:00:01,${n} [main] INFO parcel ${n} is sorted`)

test("a tool's log with its tests' output reads the same line by line as in chunks", async () => {
  const insert = fc.tuple(
    fc.nat(),
    fc.oneof(fc.nat(40).map(loggedByTests), fc.constantFrom(...WATCHED.map(line => [line])))
  )
  await fc.assert(
    fc.asyncProperty(plan, fc.constantFrom(...recordedLogs), fc.array(insert), async (spec, recorded, inserts) => {
      const printed = [...recorded]
      for (const [at, lines] of inserts) printed.splice(at % printed.length, 0, ...lines)
      const lines = linesOf([[...loggedByTests(520), ...printed]], { ...spec, tests: 0 })
      await expectSameInChunks(lines, spec.chunkBytes)
    }),
    { ...SETTINGS, numRuns: SETTINGS.numRuns * 3 }
  )
}, 3_600_000)
