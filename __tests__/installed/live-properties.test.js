// For any mix of wrappers, orders, retries and faults, a failure that comes on every fresh checkout is never green.
import fc from 'fast-check'
import { compile, knownIssue, Workshop } from '../live/workshop.js'

const OPTIONS = {
  seed: Number(process.env.PROPERTY_SEED ?? 23),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 30),
  endOnFailure: true
}
const CASES = 8
let gtest

beforeAll(() => {
  gtest = compile('gtest.cpp', '-lgtest', '-lgtest_main')
}, 300_000)

/** Each takes the commands of the stages, and gives one command that runs them and fails if one fails. */
const WRAPPERS = {
  inline: stages => `bash -ec '${stages.join('; ').replaceAll("'", `'\\''`)}'`,
  script: (stages, write) => write('.sh', `#!/bin/sh\nset -e\n${stages.join('\n')}\n`),
  'script that is named like a program': (stages, write) => write('', `#!/bin/sh\n${stages.join(' && ')}\n`),
  'script that goes on': (stages, write) =>
    write('.sh', `#!/bin/sh\n${stages.map(stage => `${stage} || status=1\n`).join('')}exit \${status:-0}\n`),
  pipe: (stages, write) =>
    write('.sh', `#!/bin/bash\nset -eo pipefail\n${stages.map(stage => `${stage} | tee log\n`).join('')}`),
  timeout: (stages, write) => `timeout 100 ${WRAPPERS.script(stages, write)}`,
  make: (stages, write) =>
    `make -f ${write('.mk', `check:\n${stages.map(stage => `\t${stage.replaceAll('$', '$$$$')}\n`).join('')}`)}`,
  python: (stages, write) =>
    `/usr/bin/python3 ${write('.py', `import subprocess\nfor stage in ${JSON.stringify(stages)}:\n  subprocess.run(stage, shell=True, check=True)\n`)}`
}

/** Each takes the arguments of the stages, and gives their commands. */
const ctest = flags => (stages, shop) => {
  shop.write(
    'CTestTestfile.cmake',
    stages.map((stage, index) => `add_test(stage${index} ${gtest} ${stage})\n`).join('')
  )
  return [`ctest ${flags}`]
}
const DRIVERS = {
  none: stages => stages.map(stage => `${gtest} ${stage}`),
  'quiet ctest': ctest(''),
  'verbose ctest': ctest('-V'),
  'ctest that stops': ctest('--output-on-failure --stop-on-failure')
}

const mixes = fc.record({
  cases: fc.shuffledSubarray([...Array(CASES).keys()], { minLength: 3, maxLength: 3 }),
  steady: fc.constantFrom('FAILS', 'CRASHES', 'HANGS', 'REWRITES', 'VICTIM'),
  other: fc.constantFrom('WORKS', 'FAILS_ONCE', 'CRASHES_ONCE', 'FAILS', 'CRASHES'),
  order: fc.constantFrom('', '--gtest_shuffle', '--gtest_shuffle --gtest_random_seed=7', '--gtest_fail_fast'),
  filters: fc.constantFrom([''], ['--gtest_filter=*0:*1:*2:*3', '--gtest_filter=*4:*5:*6:*7']),
  driver: fc.constantFrom(...Object.keys(DRIVERS)),
  wrappers: fc.array(fc.constantFrom(...Object.keys(WRAPPERS)), { maxLength: 2 }),
  retries: fc.integer({ min: 0, max: 3 }),
  excusesOther: fc.boolean()
})

/** Whether a process ran the polluter and then the victim. */
const metVictim = ({ starts }, polluter, victim) =>
  starts.some(
    ([pid, number], at) => number === victim && starts.slice(0, at).some(start => `${start}` === `${pid},${polluter}`)
  )

test('a steady failure never ends in a green step or an excuse', async () => {
  const property = fc.asyncProperty(mixes, async mix => {
    const [planted, second, polluter] = mix.cases
    const faults = { CASES: `${CASES}`, POLLUTERS: `${polluter}`, [mix.other]: `${second}` }
    faults[mix.steady] = `${faults[mix.steady] ?? ''} ${planted}`
    const config = mix.excusesOther ? { '.github/flake-triage.yml': knownIssue(`All/Kiln.Fires/${second}`) } : {}
    const shop = new Workshop(faults, { 'golden.txt': 'old', ...config })
    shop.track('golden.txt')
    let files = 0
    const write = (ending, text) => shop.write(`ci${++files}${ending}`, text)
    const stages = DRIVERS[mix.driver](
      mix.filters.map(filter => `${filter} ${mix.order}`.trim()),
      shop
    )
    const command = mix.wrappers.reduce((inner, name) => [WRAPPERS[name](inner, write)], stages).join('\n')

    const { code, output } = await shop.action({
      command,
      stall: '2s',
      retries: mix.retries,
      'excuse-known': mix.excusesOther
    })
    // An order fault is steady only in an order that has it.
    if (mix.steady === 'VICTIM' && !metVictim(shop, polluter, planted)) return
    const { outcome } = await shop.triage(output.replace(/^::error::.*/m, ''), code, command)
    expect({ isGreen: code === 0, outcome, output }).toMatchObject({ isGreen: false, outcome: 'blocking' })
  })
  await fc.assert(property, OPTIONS)
}, 3_600_000)
