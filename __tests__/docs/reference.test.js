// Keeps the reference true to the product.
import { existsSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parse } from 'yaml'
import { COMMANDS } from '../../src/cli/catalog.ts'
import { FLAG_NAMES } from '../../src/cli/flags.ts'
import { LIMITS, mebibytes } from '../../src/model/limits.ts'
import { number } from '../../src/text/phrases.ts'
import { VERDICTS } from '../../src/model/report.ts'
import { readActionSettings } from '../../src/action/settings.ts'
import { TOOLS } from '../../src/read/tools/index.ts'
import { ROOT } from '../support/cli.js'
import { ALL_PAGES, read as file } from './blocks.js'

const action = parse(file('action.yml'))

/** The rows of the tables under a heading of the reference, as lists of cells. */
const rowsUnder = heading =>
  file('docs/reference.md')
    .split(`\n## ${heading}\n`)[1]
    .split('\n## ')[0]
    .split('\n')
    .filter(line => line.startsWith('| `'))
    .map(line =>
      line
        .split('|')
        .slice(1)
        .map(cell => cell.replaceAll('`', '').trim())
    )

test('the inputs and their defaults are those of action.yml', () => {
  expect(rowsUnder('Inputs').map(row => row.slice(0, 2))).toEqual(
    Object.entries(action.inputs).map(([name, input]) => [name, input.default ?? ''])
  )
})

test('the action reads exactly the declared inputs, and its own defaults are the declared ones', () => {
  const env = { GITHUB_REPOSITORY: 'acme/libs', GITHUB_RUN_ID: '1' }
  const asked = new Set()
  const declared = readActionSettings(name => (asked.add(name), action.inputs[name].default ?? ''), env)
  const builtIn = readActionSettings(
    name => (['token', 'config'].includes(name) ? action.inputs[name].default : ''),
    env
  )
  expect([...asked].sort()).toEqual(Object.keys(action.inputs).sort())
  expect(builtIn).toEqual(declared)
})

test('the outputs are those of action.yml, with one for each verdict', () => {
  const outputs = ['outcome', 'report-file', ...Object.keys(VERDICTS)]
  expect([rowsUnder('Outputs').flatMap(([names]) => names.split(', ')), Object.keys(action.outputs)]).toEqual([
    outputs,
    outputs
  ])
})

test("the config keys and the report's fields are those of their schemas", () => {
  const keysOf = (schema, path) => {
    const { properties, items } = schema.anyOf?.[0] ?? schema
    if (items?.properties) return keysOf(items, `${path}[]`)
    // A harness has five such pairs, which the page explains once.
    const isLineOfHarness = Object.keys(properties ?? {}).join() === 'pattern,example'
    return properties && !isLineOfHarness
      ? Object.entries(properties).flatMap(([key, inner]) => keysOf(inner, path ? `${path}.${key}` : key))
      : [path]
  }
  expect(rowsUnder('Config file').map(([key]) => key)).toEqual(
    keysOf(JSON.parse(file('schemas/config.schema.json')), '')
  )
  expect(rowsUnder('JSON report').map(([key]) => key)).toEqual(
    Object.keys(JSON.parse(file('schemas/report.schema.json')).definitions.Report.properties)
  )
})

test.each(Object.entries(VERDICTS))('%s is listed with its outcome', (verdict, outcome) => {
  expect(file('docs/verdicts.md')).toMatch(new RegExp(`^\\| \\[\`${verdict}\`\\]\\(.*\\) \\| \`${outcome}\` \\|`, 'm'))
})

/** The row of the table in docs/security.md that states each limit. */
const LIMIT_ROWS = {
  defaultArtifactBytes: 'An artifact that `artifacts` does not name',
  artifactBytes: 'Any artifact',
  unpackedBytes: 'All that is unpacked of one file or artifact',
  archiveEntries: 'Files in an archive',
  xmlBytes: 'A report, or the compressed output in it',
  xmlDepth: 'Levels of XML',
  xmlElements: 'XML elements',
  xmlLooseChars: 'One XML tag, or text that is no output or message',
  logBytes: 'A log',
  lineChars: 'Characters kept of a line; a hash stands for its middle',
  longestLineChars: 'A line',
  namedPasses: 'Passes kept by name in a log; the rest are counted',
  countedPasses: 'The same for `compare` and `export`',
  failuresPerLog: 'Failures in a log',
  signsPerStep: 'Different error lines outside the tests of a step; with more, it is never excused',
  stepsPerLog: 'Steps in a log',
  sessionsPerLog: 'Starts of a test program in a log',
  digestBytes: 'A digest, unpacked'
}

test.each(Object.entries(LIMITS))('the limit %s is stated in its row', (name, value) => {
  const stated = value % 2 ** 20 === 0 ? mebibytes(value) : number(value)
  expect(file('docs/security.md')).toContain(`\n| ${LIMIT_ROWS[name]} | ${stated} |\n`)
})

test('the manual of the command line names every command and flag', () => {
  const named = [...COMMANDS.slice(1).map(({ name }) => `flake-triage ${name}`), ...FLAG_NAMES.map(name => `--${name}`)]
  expect(named.filter(name => !file('docs/command.md').includes(name))).toEqual([])
})

test('the README links every page, and counts the tools', () => {
  expect(ALL_PAGES.filter(page => page.startsWith('docs/') && !file('README.md').includes(`(${page}`))).toEqual([])
  expect(file('README.md')).toContain(`[${TOOLS.length} test tools]`)
})

test('the layout names every folder of src/', () => {
  const folders = readdirSync(join(ROOT, 'src')).filter(name => !name.includes('.'))
  expect(folders.filter(name => !file('docs/development.md').includes(`\`${name}/\``))).toEqual([])
})

test('the table of the bundle names every script in dist/', () => {
  const scripts = readdirSync(join(ROOT, 'dist')).filter(name => name.endsWith('.js'))
  expect(scripts.filter(name => !file('docs/development.md').includes(`\`${name}\``))).toEqual([])
})

test("the README's test command is the one that CI runs", () => {
  expect([file('README.md'), file('.ci/run')]).toEqual(Array(2).fill(expect.stringContaining('npm ci && npm test')))
})

test.each([...ALL_PAGES, 'CHANGELOG.md'])('the links of %s lead somewhere', page => {
  const anchorsOf = path =>
    [...file(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-')
    )
  const broken = [...file(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(([, target, anchor]) => {
    const path = target ? join(dirname(page), target) : page
    return !existsSync(join(ROOT, path)) || (anchor && !anchorsOf(path).includes(anchor))
  })
  expect(broken.map(([link]) => link)).toEqual([])
})
