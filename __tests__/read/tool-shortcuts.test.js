// A shortcut never spans two chunks, so a log that comes a line at a time is read without any.
import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { jobLog } from './scenes.js'

const many = linesOf => Array.from({ length: 300 }, (_, n) => linesOf(n % 120, n % 97 === 5)).flat()

const OUTPUTS = {
  go: [
    ...many((n, fails) => [`=== RUN   Test${n}`, `--- ${fails ? 'FAIL' : 'PASS'}: Test${n} (0.0${n}s)`]),
    'FAIL',
    'FAIL\tshop\t1s'
  ],
  cargo: [
    'running 300 tests',
    ...many((n, fails) => [`test kiln::heats_${n} ... ${fails ? 'FAILED' : 'ok'}`]),
    'stack overflow',
    "  process didn't exit successfully: `kiln` (signal: 6, SIGABRT: process abort signal)"
  ],
  tap: [
    '1..250',
    ...many((n, fails) => [`${fails ? 'not ok' : 'ok'} ${n + 1} heats ${n}${n === 60 ? ' # SKIP' : ''}`]).flatMap(
      (line, n) => (n % 70 === 0 ? [line, '# a comment'] : [line])
    )
  ],
  jest: [
    'FAIL cart.test.js',
    ...many((n, fails) => [
      ...(n % 50 === 0 ? [`  shelf ${n}`] : []),
      `    ${fails ? '✕' : '✓'} holds ${n % 7 ? n : '(a bracket)'}${n % 3 ? ` (${n} ms)` : ''}`
    ]),
    'Tests:       4 failed, 296 passed, 300 total'
  ]
}

describe.each(Object.keys(OUTPUTS))('%s', tool => {
  test.each([20, 100_000])('reads the same whole as line by line, keeping %d passes', async namedPasses => {
    const log = jobLog(OUTPUTS[tool].join('\n'), 1)
    const read = parts =>
      readLog(
        parts.map(part => Buffer.from(part)),
        { ...DEFAULT_CONFIG, namedPasses }
      )
    expect(await read([log])).toEqual(await read(log.split(/(?<=\n)/)))
  })
})
