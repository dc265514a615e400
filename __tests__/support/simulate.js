// Builds simulated workflow runs whose true causes are known by construction.
// Log formats follow real ctest 3.25, GoogleTest 1.12 and Actions runner output.

let state = 1
export const reseed = seed => {
  state = Math.imul(seed, 2654435761) >>> 0 || 1
}
export function random() {
  state = (state + 0x6d2b79f5) >>> 0
  let t = Math.imul(state ^ (state >>> 15), state | 1)
  t ^= t + Math.imul(t ^ (t >>> 7), t | 61)
  return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32
}
export const between = (low, high) => low + Math.floor(random() * (high - low + 1))
export const pick = items => items[between(0, items.length - 1)]
const hex = length => Array.from({ length }, () => between(0, 15).toString(16)).join('')
export const MINUTE = 60_000
const second = ms => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z')

// ---- Hosts

export const host = (runner, traits = {}) => ({
  runner,
  name: runner,
  machine: runner,
  os: 'linux',
  arch: 'gfx942',
  cus: 304,
  ...traits
})
export const pod = (node, traits = {}) =>
  host(`linux-gfx942-1gpu-rocm-runner-${hex(5)}`, { name: node, node, ...traits })

// ---- Test output. A stream is { lines: [[offsetMs, text]], ms, status }.

const OPS = ['Conv', 'Pooling', 'BatchNorm', 'Reduce', 'Gemm', 'Lstm', 'Activ', 'Layernorm', 'Dropout', 'Tensor']

/** `count` gtest cases that take `minutes` in all on a healthy host. */
export function cases(count, minutes = 12) {
  const list = []
  for (let group = 0; list.length < count; group++) {
    const suite = `${pick(['Smoke', 'Full', 'Standard'])}/GPU_${pick(OPS)}${hex(4)}_${pick(['FP32', 'FP16', 'BFP16'])}`
    for (let index = 0, size = between(4, 40); index < size && list.length < count; index++)
      list.push({
        name: `${suite}.Run/N${pick([1, 16, 64])}_C${pick([3, 256, 512])}_id_${index}`,
        ms: Math.exp(random() * 4)
      })
  }
  const scale = (minutes * MINUTE) / list.reduce((sum, { ms }) => sum + ms, 0)
  return list.map(({ name, ms }) => ({ name, ms: ms * scale }))
}

/** `fail` maps case names to messages; `hang` and `crash` name the case that never finishes. */
export function gtest(
  list,
  {
    pace = 1,
    fail = {},
    skip,
    hang,
    crash,
    crashText = [],
    seed,
    file = 'test/gtest/ops.cpp',
    line = 119,
    windows
  } = {}
) {
  const lines = [],
    results = []
  let now = 0
  const say = text => lines.push([now, text])
  const suiteOf = ({ name }) => name.split('.')[0]
  const suites = new Set(list.map(suiteOf)).size
  if (seed) say(`Note: Randomizing tests' orders with a seed of ${seed} .`)
  say(`[==========] Running ${list.length} tests from ${suites} test suites.`)
  say('[----------] Global test environment set-up.')
  const failed = []
  for (const item of list) {
    say(`[ RUN      ] ${item.name}`)
    if (item.name === skip) {
      say(`${file}:${line}: Skipped`)
      say(`[  SKIPPED ] ${item.name} (0 ms)`)
      continue
    }
    if (item.name === hang) {
      say('Testing solution functions...')
      return { lines, results, ms: Infinity, status: 'Failed' }
    }
    if (item.name === crash) {
      now += 300
      crashText.forEach(say)
      return { lines, results, ms: now, status: 'Abort' }
    }
    const ms = Math.round(item.ms * pace * (0.85 + random() * 0.3))
    now += ms
    const message = fail[item.name]
    results.push({ name: item.name, ms, failure: message && `${file}:${line}\n${message}` })
    if (!message) {
      say(`[       OK ] ${item.name} (${ms} ms)`)
      continue
    }
    if (windows) `${file}(${line}): error: ${message}`.split('\n').forEach(say)
    else [`${file}:${line}: Failure`, ...message.split('\n')].forEach(say)
    const label = item.name.includes('/') ? `${item.name}, where GetParam() = (0x55${hex(10)}, 4)` : item.name
    failed.push(label)
    say(`[  FAILED  ] ${label} (${ms} ms)`)
  }
  say('[----------] Global test environment tear-down')
  say(`[==========] ${list.length} tests from ${suites} test suites ran. (${now} ms total)`)
  say(`[  PASSED  ] ${results.length - failed.length} tests.`)
  if (failed.length) {
    say(`[  FAILED  ] ${failed.length} ${failed.length > 1 ? 'tests' : 'test'}, listed below:`)
    failed.forEach(label => say(`[  FAILED  ] ${label}`))
    say('')
    say(` ${failed.length} FAILED ${failed.length > 1 ? 'TESTS' : 'TEST'}`)
  }
  return { lines, results, ms: now, status: failed.length ? 'Failed' : 'Passed' }
}

/** Literal output spread evenly over `ms`. */
export function text(output, { ms = 5000, status = 'Passed' } = {}) {
  const rows = output.split('\n')
  const span = Number.isFinite(ms) ? ms : 1000
  return { lines: rows.map((row, index) => [(span * (index + 1)) / rows.length, row]), ms, status }
}
export const failing = (output, ms = 5000) => text(output, { ms, status: 'Failed' })

const CTEST_STATUS = {
  Passed: ['   Passed ', ''],
  Failed: ['***Failed ', 'Failed'],
  Timeout: ['***Timeout', 'Timeout'],
  Abort: ['Subprocess aborted***Exception:', 'Subprocess aborted'],
  Regex: ['***Failed  Error regular expression found in output. Regex=[FAILED]', 'Failed'],
  Heap: ['Exit code 0xc0000374\n***Exception:', 'Exit code 0xc0000374\n']
}

/** `ctest --output-on-failure` over `entries`, an object of name to stream. */
export function ctest(entries, { verbose = true, timeout = 3600, parallel = false } = {}) {
  const lines = [[0, 'Test project /__w/libs/libs/build/bin']],
    failed = [],
    ends = []
  const names = Object.keys(entries),
    width = Math.max(30, ...names.map(name => name.length)) + 4
  let now = 0
  names.forEach((name, index) => {
    const number = index + 1,
      start = parallel ? 0 : now,
      stream = entries[name]
    const ms = Math.min(stream.ms, timeout * 1000),
      shown = stream.lines.filter(([at]) => at <= ms)
    lines.push([start, `    Start ${number}: ${name}`])
    if (verbose) {
      lines.push(
        [start, ''],
        [start, `${number}: Test command: /__w/libs/libs/build/bin/${name}`],
        [start, `${number}: Test timeout computed to be: ${timeout}`]
      )
      for (const [at, row] of shown) lines.push([start + at, `${number}: ${row}`])
    }
    ends.push({ number, name, ms, shown, at: start + ms, status: stream.ms > ms ? 'Timeout' : stream.status })
    now = Math.max(now, start + ms)
    if (!parallel) finish(ends.at(-1), index)
  })
  if (parallel) ends.sort((a, b) => a.at - b.at).forEach(finish)
  function finish({ number, name, ms, shown, at, status }, done) {
    const [verdict, reason] = CTEST_STATUS[status]
    const result = `${done + 1}/${names.length} Test #${number}: ${`${name} `.padEnd(width, '.')}${verdict}${(ms / 1000).toFixed(2).padStart(7)} sec`
    for (const row of result.split('\n')) lines.push([at, row])
    if (status === 'Passed') return
    failed.push(`\t  ${number} - ${name} (${reason})`)
    for (const [, row] of shown) lines.push([at, row])
    lines.push([at, ''])
  }
  lines.sort((a, b) => a[0] - b[0])
  const tail = [
    '',
    `${Math.round((100 * (names.length - failed.length)) / names.length)}% tests passed, ${failed.length} tests failed out of ${names.length}`,
    '',
    `Total Test time (real) = ${(now / 1000).toFixed(2)} sec`
  ]
  if (failed.length)
    tail.push(
      '',
      'The following tests FAILED:',
      ...failed.flatMap(row => row.split('\n')),
      'Errors while running CTest'
    )
  for (const row of tail) lines.push([now, row])
  return { lines, ms: now, status: failed.length ? 'Failed' : 'Passed', exit: 8 }
}

/** The same run with nothing on the console. */
export const silent = stream => ({ ...stream, lines: [] })

const escapeXml = value =>
  value.replace(/[&<>"\n]/g, char => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\n': '&#x0A;' })[char])

/** What `--gtest_output=xml` writes for a finished `gtest` stream. */
export function gtestXml({ results }) {
  const suites = new Map()
  for (const result of results) {
    const [suite] = result.name.split('.')
    suites
      .set(suite, suites.get(suite) ?? [])
      .get(suite)
      .push(result)
  }
  const body = [...suites].map(
    ([suite, members]) =>
      `  <testsuite name="${escapeXml(suite)}" tests="${members.length}" failures="${members.filter(m => m.failure).length}" errors="0">\n${members
        .map(({ name, ms, failure }) => {
          const open = `    <testcase name="${escapeXml(name.slice(suite.length + 1))}" file="test/gtest/ops.cpp" line="59" status="run" result="completed" time="${ms / 1000}" timestamp="2026-11-02T10:00:00.000" classname="${escapeXml(suite)}"`
          return failure
            ? `${open}>\n      <failure message="${escapeXml(failure)}" type=""><![CDATA[${failure}]]></failure>\n    </testcase>\n`
            : `${open} />\n`
        })
        .join('')}  </testsuite>\n`
  )
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites tests="${results.length}" name="AllTests">\n${body.join('')}</testsuites>\n`
}

// ---- Jobs

const hardware = ({ os, arch, cus }) =>
  os === 'windows'
    ? `=== hipInfo.exe ===\ndevice#                           0\nmultiProcessorCount:              ${cus / 2}\ngcnArchName:                      ${arch}`
    : `=== amd-smi static ===\nGPU: 0\n    ASIC:\n        NUM_COMPUTE_UNITS: ${cus}\n        TARGET_GRAPHICS_VERSION: ${arch}\n    DRIVER:\n        NAME: amdgpu\n        VERSION: 6.16.13\n    PROFILE: AMDSMI_STATUS_NOT_SUPPORTED - Feature not supported`

/**
 * One execution of a job on a host. Options:
 *   boot, setup, sanity   streams that replace the healthy output of those steps
 *   steps                 [name, command, stream] rows that replace the whole step list
 *   limit                 the Test step's timeout-minutes
 *   heartbeat             a monitor prints a line every 30 s during the Test step
 *   stop                  { after, annotation, lost } ends the job from outside, `after` minutes into the Test step
 *   upload                { name, files, vanished, expired } is uploaded even after a failure
 */
export const on = (where, test, options = {}) => ({ where, test, ...options })

let nextId = 0
const newId = () => (nextId += between(1, 50)) + 80_000_000_000

function execute(name, spec, start) {
  const { where, upload, stop } = spec
  const rows = [],
    steps = [],
    annotations = [],
    artifacts = []
  let now = start,
    conclusion = 'success',
    lost = false
  const say = (row, at = now) =>
    rows.push(`${new Date(at).toISOString().slice(0, -1)}${String(rows.length % 10_000).padStart(4, '0')}Z ${row}`)
  const error = message => {
    say(`##[error]${message}`)
    annotations.push(message)
  }

  function step(title, command, stream, { limit = Infinity, always = false, end, heartbeat } = {}) {
    const record = {
      name: title,
      number: steps.length + 1,
      status: 'completed',
      conclusion: 'success',
      started_at: second(now),
      completed_at: second(now)
    }
    steps.push(record)
    if (lost)
      return Object.assign(record, { status: 'pending', conclusion: null, started_at: null, completed_at: null })
    if (conclusion !== 'success' && !always) return Object.assign(record, { conclusion: 'skipped' })
    if (command)
      [
        `##[group]Run ${command.split('\n')[0]}`,
        ...command.split('\n').map(row => `\u001b[36;1m${row}\u001b[0m`),
        'shell: bash --noprofile --norc -e -o pipefail {0}',
        '##[endgroup]'
      ].forEach(row => say(row))
    const ms = Math.min(stream.ms, (end?.after ?? limit) * MINUTE)
    let shown = stream.lines.filter(([at]) => at <= ms)
    if (heartbeat) {
      for (let at = 30_000; at < ms; at += 30_000)
        shown.push([
          at,
          `[${second(now + at).slice(11)}] Mem: 2.4/30.7GB (8%) | CPU: ${between(1, 9)}% | Disk: 429GB free`
        ])
      shown = shown.sort((a, b) => a[0] - b[0])
    }
    for (const [at, row] of shown) say(row, now + at)
    now += ms + 1000
    record.completed_at = second(now - 1000)
    if (end?.lost) {
      lost = true
      conclusion = 'failure'
      annotations.push(end.annotation)
      Object.assign(record, { status: 'in_progress', conclusion: null, completed_at: null })
    } else if (end) {
      conclusion = record.conclusion = 'cancelled'
      annotations.push(end.annotation)
      error('The operation was canceled.')
    } else if (stream.ms > ms) {
      conclusion = record.conclusion = 'failure'
      error(`The action '${title}' has timed out after ${limit} minutes.`)
    } else if (stream.status !== 'Passed') {
      conclusion = record.conclusion = 'failure'
      const own = shown.filter(([, row]) => row.startsWith('##[error]')).map(([, row]) => row.slice(9))
      if (own.length) annotations.push(...own)
      else error(`Process completed with exit code ${stream.exit ?? 1}.`)
    }
  }

  ;[
    "Current runner version: '2.338.0'",
    `Runner name: '${where.runner}'`,
    "Runner group name: 'default'",
    `Machine name: '${where.machine}'`,
    'Prepare all required actions'
  ].forEach(row => say(row))
  step(
    'Set up job',
    null,
    spec.boot ??
      text(`Complete job name: ${name}${where.node ? `\n[ARC metadata] node=${where.node}` : ''}`, { ms: 2000 })
  )
  if (spec.steps) for (const [title, command, stream] of spec.steps) step(title, command, stream)
  else {
    step(
      'Run setup test environment workflow',
      './.github/actions/setup_test_environment',
      spec.setup ??
        text('Downloading miopen_test_generic.tar.zst (429 MB)\nRetrieved 14 artifacts', {
          ms: between(30, 50) * 1000
        }),
      { limit: 15 }
    )
    step(
      'Driver / GPU sanity check',
      'python ./build_tools/print_driver_gpu_info.py',
      spec.sanity ?? text(hardware(where), { ms: 3000 }),
      { limit: 3 }
    )
    step('Test', 'python build_tools/test_runner.py', spec.test ?? text(''), {
      limit: spec.limit ?? 120,
      end: stop,
      heartbeat: spec.heartbeat
    })
  }
  if (upload && !lost) {
    const id = 9_000_000_000 - (newId() % 1_000_000) // ids fall as time passes: they are not in time order
    artifacts.push({ ...upload, id, created_at: second(now + 1000) })
    step(
      'Upload test results',
      'actions/upload-artifact@v7',
      text(
        `Artifact ${upload.name} successfully finalized. Artifact ID ${id}\nArtifact ${upload.name} has been successfully uploaded! Final size is 4290 bytes. Artifact ID is ${id}`,
        { ms: 2000 }
      ),
      { always: true }
    )
  }
  step('Complete job', null, text('Cleaning up orphan processes', { ms: 500 }), { always: true })
  const eol = where.os === 'windows' ? '\r\n' : '\n'
  return {
    end: now,
    artifacts,
    annotations,
    log: lost || spec.logGone ? null : `\ufeff${rows.join(eol)}${eol}`,
    record: {
      name,
      status: 'completed',
      conclusion,
      started_at: second(start),
      completed_at: second(now),
      steps,
      labels: [where.pool ?? `${where.os}-${where.arch}-gpu-rocm`],
      runner_id: between(1, 9999),
      runner_name: where.runner,
      runner_group_id: 1,
      runner_group_name: 'default'
    }
  }
}

/**
 * A run from an object of job name to executions, one per attempt. A missing or null entry means that the job
 * was not re-run, so the attempt lists a copy of it, as GitHub does. Jobs named in `last` wait for the others.
 */
export function run(jobs, { daysAgo = 0, base = false, last = [] } = {}) {
  const result = {
    id: newId() - 40_000_000_000 - Math.round(daysAgo * 10_000_000),
    sha: hex(40),
    base,
    jobs: [],
    artifacts: [],
    attempts: []
  }
  const latest = new Map()
  let clock = Date.UTC(2026, 10, 20, 2) - daysAgo * 24 * 60 * MINUTE
  for (let attempt = 1; attempt <= Math.max(...Object.values(jobs).map(list => list.length)); attempt++) {
    let end = clock
    for (const [name, executions] of Object.entries(jobs)) {
      const spec = executions[attempt - 1]
      if (spec) {
        latest.set(name, execute(name, spec, (last.includes(name) ? end : clock) + between(5, 60) * 1000))
        result.artifacts.push(...latest.get(name).artifacts)
        end = Math.max(end, latest.get(name).end)
      }
      const { record, log, annotations } = latest.get(name)
      result.jobs.push({
        record: { ...record, id: newId(), run_attempt: attempt, created_at: second(clock) },
        log,
        annotations
      })
    }
    const red = [...latest].some(([name, { record }]) => record.conclusion !== 'success' && !name.includes('(xfail)'))
    result.attempts.push({ started: second(clock), ended: second(end), conclusion: red ? 'failure' : 'success' })
    clock = end + 10 * MINUTE
  }
  return result
}

/** Base-branch runs, newest first, one a day. */
export const history = (count, jobsOf) =>
  Array.from({ length: count }, (_, age) => run(jobsOf(age), { daysAgo: age + 1, base: true }))
