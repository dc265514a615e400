// A shortcut never spans two chunks, so a log that comes a line at a time is read without any.
import fc from 'fast-check'
import { readLog } from '../../src/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { LineSplitter } from '../../src/output/lines.ts'
import { KeptResults, Output } from '../../src/output/output.ts'
import { wordFilter } from '../../src/output/word-filter.ts'
import { SIGN_HINT, SIGNS } from '../../src/output/failure-signs-table.ts'
import { IN_STEPS } from '../../src/tools/consoles.ts'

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
  xdist: [
    ['=== test session starts ===', 'created: 2/2 workers'],
    (n, fails) => [`test_kiln.py::test_${n} `, `[gw0] [ 12%] ${fails ? 'FAILED' : 'PASSED'} test_kiln.py::test_${n} `]
  ],
  lit: [['-- Testing: 900 tests --'], (n, fails) => [`${fails ? 'FAIL' : 'PASS'}: KILN :: a/${n}.ll (${n} of 900)`]],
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

test.each(Object.keys(TOOLS))(
  'a long log of %s reads the same line by line as in chunks of any size',
  async tool => {
    await fc.assert(
      fc.asyncProperty(plan, async spec => {
        const lines = linesOf(TOOLS[tool], spec)
        const bytes = Buffer.from(lines.join(''))
        const chunks = Array.from({ length: Math.ceil(bytes.length / spec.chunkBytes) }, (_, n) =>
          bytes.subarray(n * spec.chunkBytes, (n + 1) * spec.chunkBytes)
        )
        const read = async parts =>
          JSON.stringify(await readLog(parts, { ...DEFAULT_CONFIG, namedPasses: spec.namedPasses }))
        expect(await read(chunks)).toBe(await read(lines.map(line => Buffer.from(line))))
      }),
      SETTINGS
    )
  },
  3_600_000
)

test.each(['GoogleTest', 'ctest', 'pytest', 'xdist', 'lit'])('most passes of %s are never cut into lines', tool => {
  const output = new Output({ origin: 'log', source: '' }, new KeptResults(), IN_STEPS)
  let linesRead = 0
  const sink = { read: (text, stamp) => (linesRead++, output.read(text, stamp)), shortcut: () => output.shortcut() }
  const lines = linesOf(TOOLS[tool], { tests: 1000, stamped: true })
  new LineSplitter(sink).push(lines.join(''))
  expect(linesRead).toBeLessThan(lines.length / 10)
  expect(output.tail.count).toBe(lines.length)
})

test('the word filter answers as its pattern does', () => {
  const filter = wordFilter(SIGN_HINT)
  const pieces = [...SIGNS.flatMap(({ example }) => example.split(/\b/)), 'ERR', 'er', 'r', 'é', ' ']
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 5 }), parts => {
      expect(filter(parts.join(''))).toBe(SIGN_HINT.test(parts.join('')))
    }),
    { seed: SETTINGS.seed, numRuns: 2000 }
  )
})
