// Random test_categories.yaml files, and a simulation of ROCm's parser and TheRock's runner that shares no code with src/.
import fc from 'fast-check'
import { parse } from 'yaml'

export const FAMILIES = ['gfx94X', 'gfx950', 'gfx110X', 'gfx1150', 'gfx1151', 'gfx120X']
export const SYSTEMS = ['linux', 'windows']
export const TIERS = ['quick', 'standard', 'full']
export const TESTS = ['Smoke', 'Full'].flatMap(size =>
  ['Gemm', 'Conv'].flatMap(suite => [1, 2, 12].map(index => `${size}/${suite}.Runs/${index}`))
)
export const PATTERNS = [...TESTS, '*/Gemm.*', 'Full/*', '*.Runs/1*', 'Smoke/Conv.Runs/*']

const expressions = new Map()
function expressionOf(pattern) {
  if (!expressions.has(pattern))
    expressions.set(pattern, new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '.*')}$`))
  return expressions.get(pattern)
}
const matches = (patterns, test) => patterns.some(pattern => expressionOf(pattern).test(test))

/** The ctest entries that the parser makes on a system. */
function entriesOf(text, os, program) {
  const data = parse(text, { merge: true, uniqueKeys: false })
  const plain = Object.entries(data.test_categories).map(([category, definition]) => {
    const excluded = definition.exclude ?? []
    excluded.push(...(definition[`exclude_${os}`] ?? []))
    return { category, name: `${program}_${category}_suite`, wanted: definition.test_patterns, excluded: [...excluded] }
  })
  const keys = Object.entries(data.exclude_gpu ?? {})
    .map(([name, block]) => ({ ...block, parts: name.split('_').slice(2) }))
    .filter(({ parts: [, system = os] }) => system === os)
  const labels = new Set(keys.flatMap(key => key.labels.filter(label => label.startsWith('ex_gpu_'))))
  const labelled = [...labels].flatMap(label => {
    const gpu = label.replace('ex_gpu_', '')
    const applying = keys.filter(({ parts: [wide] }) => matches([wide.replace('X', '*')], gpu))
    const more = applying.flatMap(key => key.test_patterns.flat())
    return plain
      .filter(({ category }) => more.length > 0 && applying.some(key => key.labels.includes(category)))
      .map(entry => ({
        ...entry,
        gpu,
        name: `${program}_${entry.category}_${gpu}_suite`,
        excluded: [...entry.excluded, ...more]
      }))
  })
  return [...plain, ...labelled]
}

/** The entries that a job runs, each with its tests. `files` are the texts of one ctest folder, by program. */
export const selected = (files, job) =>
  pick(
    Object.entries(files).flatMap(([program, text]) => entriesOf(text, job.os, program)),
    job
  )

function pick(entries, { gpu, category }) {
  const tried = [gpu, ...[7, 6, 5].filter(end => end < gpu.length).map(end => `${gpu.slice(0, end)}X`)]
  const label = tried.find(wanted => entries.some(entry => entry.gpu === wanted))
  return entries
    .filter(entry => entry.gpu === label && entry.category === category)
    .map(entry => ({
      ...entry,
      tests: TESTS.filter(test => matches(entry.wanted, test) && !matches(entry.excluded, test))
    }))
}

export const JOBS = FAMILIES.flatMap(gpu => SYSTEMS.flatMap(os => TIERS.map(category => ({ gpu, os, category }))))

/** Every test that runs anywhere, as `gpu os category test`. */
export function everyRun(text) {
  const entries = Object.fromEntries(SYSTEMS.map(os => [os, entriesOf(text, os, 'lib')]))
  return JOBS.flatMap(job =>
    pick(entries[job.os], job).flatMap(({ tests }) => tests.map(test => `${job.gpu} ${job.os} ${job.category} ${test}`))
  )
}

export const fitting = pattern => TESTS.filter(test => matches([pattern], test))

/** What TheRock's runner prints for these entries. An entry's `command` replaces the usual one. */
export function runnerLog(entries, { gpu, os = 'linux', shard = '1,,1', fails = [], hangs }) {
  const root = os === 'linux' ? '/w/bin' : 'C:/w/bin'
  const lines = [
    `# AMDGPU_FAMILIES: ${gpu}-all -> GPU Architecture: ${gpu}`,
    `# Running: ctest -L ^standard$ --output-on-failure -V --tests-information ${shard}`,
    `Test project ${root}`
  ]
  let failedEntries = 0
  for (const [index, { name, wanted, excluded = [], tests, command }] of entries.entries()) {
    const filter = `${wanted.join(':')}${excluded.length > 0 ? `-${excluded.join(':')}` : ''}`
    const started = tests.includes(hangs) ? tests.slice(0, tests.indexOf(hangs)) : tests
    const failed = started.filter(test => fails.includes(test))
    const verdict = started !== tests ? '***Timeout' : failed.length > 0 ? '***Failed' : '   Passed'
    const printed = [
      `Test command: ${command ?? `${root}/${name.split('_')[0]} "--gtest_filter=${filter}"`}`,
      'Test timeout computed to be: 600',
      `[==========] Running ${tests.length} tests from 1 test suite.`,
      ...started.flatMap(test => [
        `[ RUN      ] ${test}`,
        ...(failed.includes(test) ? ['ops.cpp:9: Failure', 'the sum is off'] : []),
        `[${failed.includes(test) ? '  FAILED  ' : '       OK '}] ${test} (5 ms)`
      ]),
      ...(started !== tests
        ? [`[ RUN      ] ${hangs}`]
        : [
            `[==========] ${tests.length} tests from 1 test suite ran. (100 ms total)`,
            `[  PASSED  ] ${tests.length - failed.length} tests.`
          ])
    ]
    failedEntries += Number(verdict.startsWith('*'))
    lines.push(`    Start ${index + 1}: ${name}`, printed.map(line => `${index + 1}: ${line}`).join('\n'))
    lines.push(`${index + 1}/${entries.length} Test #${index + 1}: ${name} ....${verdict}  600.00 sec`)
  }
  return `${lines.join('\n')}\n\n50% tests passed, ${failedEntries} tests failed out of ${entries.length}\n`
}

const somePatterns = fc.uniqueArray(fc.constantFrom(...PATTERNS), { minLength: 1, maxLength: 2 })
const quoted = patterns => patterns.map(pattern => `"${pattern}"`)

/** The ways in which people write a key's list. */
const LISTS = {
  block: patterns => ['test_patterns:', ...quoted(patterns).map(item => `  - ${item}  # OLD-1`)],
  unindented: patterns => ['test_patterns:', ...quoted(patterns).map(item => `- ${item}`)],
  flow: patterns => [`test_patterns: [${quoted(patterns).join(', ')}] # OLD-2`],
  'long flow': patterns => ['test_patterns: [', ...quoted(patterns).map(item => `  ${item},`), ']'],
  alias: () => ['test_patterns: *shared # as everywhere'],
  'alias in a list': () => ['test_patterns:', '  - *shared'],
  'alias and more': patterns => ['test_patterns:', '  - *shared', `  - "${patterns[0]}"`],
  merged: () => ['<<: *defaults'],
  anchor: (patterns, id) => [`test_patterns: &${id}`, ...quoted(patterns).map(item => `  - ${item}`), `also: *${id}`],
  'flow anchor': (patterns, id) => [`test_patterns: &${id} [${quoted(patterns).join(', ')}]`, `also: *${id}`]
}

const gpuKey = fc.record({
  gpu: fc.constantFrom(...FAMILIES, 'gfx11X', 'gfx115X', 'gfx9X'),
  os: fc.constantFrom('', '_linux', '_windows'),
  style: fc.constantFrom(...Object.keys(LISTS), 'one line'),
  patterns: somePatterns,
  categories: fc.oneof({ weight: 3, arbitrary: fc.constant(TIERS) }, { weight: 1, arbitrary: fc.subarray(TIERS) }),
  hasLabel: fc.constantFrom(true, true, true, true, false)
})

function keyLines({ gpu, os, style, patterns, categories, hasLabel }, index) {
  const name = `  exclude_gpu_${gpu}${os}:`
  const labels = `labels: [${[...categories, ...(hasLabel ? [`ex_gpu_${gpu}`] : [])].join(', ')}]`
  if (style === 'one line') return [`${name} { test_patterns: [${quoted(patterns).join(', ')}], ${labels} } # OLD-3`]
  return [name, ...[...LISTS[style](patterns, `list${index}`), labels].map(line => `    ${line}`), '']
}

export const categoriesFile = fc
  .record({
    keys: fc.uniqueArray(gpuKey, { maxLength: 4, selector: ({ gpu, os }) => gpu + os }),
    slow: somePatterns,
    onWindows: somePatterns,
    sharesExclude: fc.boolean(),
    hasEmptyKey: fc.boolean(),
    settingsFollow: fc.boolean(),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    endsInBreak: fc.boolean()
  })
  .map(({ keys, slow, onWindows, sharesExclude, hasEmptyKey, settingsFollow, lineEnd, endsInBreak }) => {
    const lines = [
      '# Owned by the math team',
      'shared: &shared',
      '  - "Full/Conv.Runs/2" # 24 min',
      'defaults: &defaults',
      '  test_patterns: ["Full/Gemm.Runs/2"]',
      'test_categories:',
      '  quick:',
      '    test_patterns: ["Smoke/*"]',
      `    exclude: &slow [${quoted(slow).join(', ')}]`,
      `    exclude_windows: [${quoted(onWindows).join(', ')}]`,
      '    labels: [quick]',
      '  standard:',
      '    test_patterns: ["Smoke/*", "*/Gemm.*"]',
      ...(sharesExclude ? ['    exclude: *slow'] : []),
      '    labels: [standard]',
      '  full:',
      '    test_patterns: ["*"]',
      '    labels: [full]',
      ...(keys.length > 0 ? ['', 'exclude_gpu:', ...keys.flatMap(keyLines)] : hasEmptyKey ? ['exclude_gpu: {}'] : []),
      ...(settingsFollow ? ['# Limits', 'execution_settings:', '  timeout_multiplier: 2'] : [])
    ]
    return lines.join(lineEnd) + (endsInBreak ? lineEnd : '')
  })
