// Fuzzes the log and report readers for longer than the tests do: npm run fuzz -- [seconds] [seed]
// It looks for crashes, for results that depend on the chunking, and for inputs that take far too long.
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isDeepStrictEqual } from 'node:util'
import { build } from 'esbuild'
import { bump } from '../__tests__/support/scenes.js'
import { between, pick, reseed } from '../__tests__/support/simulate.js'

const [seconds = 60, seed = Date.now() % 1e6] = process.argv.slice(2).map(Number)
/** Far above what linear work needs, with room for a pause of the machine. */
const allowedMs = bytes => 250 + bytes / 1000
const folder = mkdtempSync(join(tmpdir(), 'flake-triage-fuzz-'))

const contents = `
  export { triageText } from './__tests__/support/triage.js'
  export { readLog } from './src/read/logs/read-log.ts'
  export { DEFAULT_CONFIG } from './src/model/config.ts'
  export { Unreadable } from './src/text/errors.ts'
  export { renderSummary } from './src/render/markdown/summary.ts'
  export { SIGNATURES } from './src/read/console/signatures.ts'
  export { BUILD_ERRORS } from './src/read/logs/build-errors.ts'
  export { LOCATIONS } from './src/read/console/locations.ts'
  export { CAUSE_ROWS } from './src/read/console/cause-rows.ts'
  export { OTHER_ENDINGS } from './src/read/logs/endings.ts'
  export { PROGRESS } from './src/read/logs/progress.ts'
  export { SIGNS } from './src/read/console/failure-signs-table.ts'
  export { FACTS } from './src/read/logs/facts.ts'`
const banner = { js: "import{createRequire as c}from'node:module';const require=c(import.meta.url);" }
const outfile = join(folder, 'readers.mjs')
await build({ stdin: { contents, resolveDir: '.' }, bundle: true, format: 'esm', platform: 'node', banner, outfile })
const product = await import(pathToFileURL(outfile))

reseed(seed)
const fixtures = ['recorded', 'consoles'].flatMap(name =>
  readdirSync(join('__tests__/fixtures', name), { recursive: true })
    .filter(path => /\.(?:log|xml|json)$/.test(path))
    .map(path => readFileSync(join('__tests__/fixtures', name, path), 'utf8'))
)
const tables = [
  product.SIGNATURES,
  product.BUILD_ERRORS,
  product.LOCATIONS,
  product.FACTS,
  product.CAUSE_ROWS,
  product.OTHER_ENDINGS,
  product.PROGRESS,
  product.SIGNS
]
  .flat()
  .map(({ example }) => example)
const corpus = [
  ...fixtures,
  ...bump({ size: 8, greenJobs: 0 }).run.jobs.map(({ log }) => log),
  `${tables.join('\n')}\n##[error]Process completed with exit code 1.\n`
].map(text => text.split('\n'))

const MUTATIONS = [
  (lines, at) => lines.splice(at, between(1, 9)),
  (lines, at) => lines.splice(at, 0, pick(pick(corpus)), pick(tables)),
  (lines, at) => lines.splice(at, 0, ...pick(corpus).slice(between(0, 60)).slice(0, between(1, 40))),
  (lines, at) => lines.splice(at, 2, lines.slice(at, at + 2).join('')),
  (lines, at) => (lines[at] = lines[at]?.slice(0, between(0, 60)) ?? ''),
  (lines, at) => (lines[at] += pick(['\r', '\u001b[', '\ufeff', '\0', 'é', '😀', '__proto__', 'constructor'])),
  lines => {
    const prefix = pick(['[web] ', '#7 1.25 ', 'tests-1  | ', 'web:test: ', 'job\tstep\t2026-11-20T10:00:00.1234567Z '])
    lines.forEach((line, at) => (lines[at] = prefix + line))
  },
  // Many long lines of one short piece are what makes a pattern backtrack.
  (lines, at) => {
    const line = pick([lines[at] ?? '', pick(tables)])
    const from = between(0, line.length)
    const piece =
      pick([line.slice(from, from + between(1, 6)), ' ', '1', '/a', '_ ', '.', '[', '(', ':', '=', '\u001b[;']) || ' '
    lines.splice(
      at,
      0,
      ...Array(60).fill(line.slice(0, from) + piece.repeat(3900 / piece.length) + pick(['', line.slice(from)]))
    )
  }
]

async function check(bytes) {
  const started = performance.now()
  try {
    product.renderSummary(await product.triageText(bytes, bytes), { maxBytes: 60_000 })
  } catch (error) {
    if (!(error instanceof product.Unreadable)) throw error
  }
  const ms = performance.now() - started
  if (ms > allowedMs(bytes.length)) throw new Error(`${bytes.length} bytes took ${ms.toFixed(0)} ms`)
  const size = between(1, 3000)
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
    bytes.subarray(n * size, (n + 1) * size)
  )
  const [whole, split] = await Promise.all(
    [[bytes], chunks].map(parts => product.readLog(parts, product.DEFAULT_CONFIG))
  )
  if (!isDeepStrictEqual(whole, split)) throw new Error(`chunks of ${size} bytes read differently`)
}

let [inputs, faults] = [0, 0]
for (const end = Date.now() + seconds * 1000; Date.now() < end && faults < 10; inputs++) {
  const lines = [...pick(corpus)]
  for (let count = between(1, 5); count > 0; count--) pick(MUTATIONS)(lines, between(0, lines.length))
  const bytes = Buffer.from(lines.join('\n'))
  await check(bytes).catch(error => {
    const path = join(folder, `fault-${++faults}`)
    writeFileSync(path, bytes)
    console.log(`${path}: ${error.stack.split('\n').slice(0, 2).join(' ')}`)
  })
}
console.log(`fuzz: seed ${seed}, ${inputs} inputs, ${faults} faults`)
process.exitCode = Number(faults > 0)
