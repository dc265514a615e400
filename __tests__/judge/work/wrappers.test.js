import { proofFrom, restOfWrapper } from '../../../src/judge/work/wrappers.ts'
import { opaque } from '../../../src/judge/work/step-script.ts'
import { readScript } from '../../../src/read/shell/read-script.ts'

const printing = (...shapes) => ({ lines: shapes.map(shape => ({ shape })) })
const RED = {
  title: 'Test',
  exitCode: 1,
  harnesses: ['gtest'],
  signs: [],
  afterTests: printing(1, 2),
  afterTestsMs: 1000
}

describe('what a green step proves', () => {
  test('nothing, if there is none', () => expect(proofFrom(undefined, RED)).toBeUndefined())

  test.each([
    ['did the same', {}, {}, true, true],
    ['ran fewer test programs', { harnesses: [] }, {}, true, true],
    ['ran a further test program', { harnesses: ['gtest', 'gtest'] }, {}, false, false],
    ['printed less', { afterTests: printing(2) }, {}, true, true],
    ['printed a further line', { afterTests: printing(1, 3) }, {}, true, false],
    ['printed too much to keep', { afterTests: { ...printing(1), overflowed: true } }, {}, true, false],
    ['has no record of its lines', { afterTests: undefined }, {}, true, false],
    ['printed lines of which the red step has no record', {}, { afterTests: undefined }, true, false],
    ['took twice as long and two seconds', { afterTestsMs: 4000 }, {}, true, true],
    ['took longer than that', { afterTestsMs: 4001 }, {}, true, false],
    ['has no times', { afterTestsMs: undefined }, {}, true, true],
    ['is compared with a log without times', { afterTestsMs: 60_000 }, { afterTestsMs: undefined }, true, true]
  ])('if it %s', (_, green, red, ranNoMoreTests, didNothingMore) => {
    expect(proofFrom({ ...RED, ...green }, { ...RED, ...red })).toEqual({ ranNoMoreTests, didNothingMore })
  })
})

describe('the rest of a wrapper', () => {
  const SAME = { ranNoMoreTests: true, didNothingMore: true }
  const MORE = { ranNoMoreTests: true, didNothingMore: false }
  const doubt = 'The log does not show what it runs after these tests, and neither does a green run of the base.'
  const remedy = 'start the test tool from the step itself'
  const unknown = text => [{ name: `the rest of \`${text}\``, state: 'unknown', doubt, remedy }]
  const restOf = (text, { run, step, green } = {}) =>
    restOfWrapper(
      { command: readScript(text), isWrapper: true, failed: true, sessions: [], ...run },
      { ...RED, ...step },
      green
    )

  test.each([
    ['the command is the tool itself', { run: { isWrapper: false }, green: MORE }],
    ['its tests passed', { run: { failed: false } }],
    ['the green step did nothing more', { green: SAME }],
    ['only its output was given', { step: { title: '', exitCode: undefined } }]
  ])('is nothing if %s', (_, facts) => expect(restOf('./ci.sh', facts)).toEqual([]))

  test.each([
    ['there is no green step', {}],
    ['the step has a title but no exit code', { step: { exitCode: undefined } }],
    ['the step has an exit code but no title', { step: { title: '' } }],
    ['the log shows no tests to compare the green step by', { step: { harnesses: [] }, green: MORE }],
    ['`run` read another script', { run: { sessions: [{ endsScript: './inner.sh' }] } }]
  ])('is unknown if %s', (_, facts) => expect(restOf('./ci.sh all', facts)).toEqual(unknown('./ci.sh all')))

  test('is skipped if the green step did more', () => {
    expect(restOf('./ci.sh', { green: MORE })).toEqual([{ name: 'the rest of `./ci.sh`', state: 'skipped', remedy }])
  })

  test('is nothing if `run` read the script, and its last tests end it', () => {
    const sessions = [{}, {}, { endsScript: './ci.sh all' }]
    expect(restOf('flake-triage run -- timeout -s KILL 60 ./ci.sh all', { run: { sessions } })).toEqual([])
  })

  test('has a name even if the command has none', () => {
    expect(restOf('', { run: { command: opaque('') } })).toEqual([
      { name: 'the commands after the tests', state: 'unknown', doubt, remedy }
    ])
  })

  test.each([
    'npm test --silent',
    'pnpm -s test',
    'yarn run unit --quiet',
    'bun run unit --loglevel=silent',
    'npm test --loglevel silent',
    'gmake -s check',
    'timeout -s KILL 60 make -s check'
  ])('is unknown for `%s`, whatever the green step shows', text => {
    const hidden = { doubt: 'It is told not to show what it runs.', remedy: 'drop its `--silent`' }
    expect(restOf(text, { green: SAME })).toEqual([{ ...unknown(text)[0], ...hidden }])
  })

  test.each(['npm test -- --silent', 'make -S check', 'npm test -seed', 'cmake -s', './ci.sh --silent'])(
    'is vouched for by a green step of `%s`',
    text => expect(restOf(text, { green: SAME })).toEqual([])
  )

  test.each(['make check', 'gmake check'])('of `%s` may be let run by `-k`', text => {
    expect(restOf(text)).toEqual([
      { ...unknown(text)[0], remedy: `use \`make -k\` if other targets follow, or ${remedy}` }
    ])
  })

  test.each(['cmake --build . -t check', 'makeself'])('of `%s` may not', text =>
    expect(restOf(text)).toEqual(unknown(text))
  )

  test.each([
    ['make -k check', '[Makefile:2: unit]', []],
    ['make -k check', '[Makefile:2: recheck]', []],
    ['make -k check lint', '[Makefile:2: check]', []],
    ['make -k check', '[Makefile:2: check]', unknown('make -k check')],
    ['make -k check', '[check]', unknown('make -k check')]
  ])('of `%s`, after an error in %s', (text, recipe, nodes) => {
    const signs = [{ text: 'error: another line' }, { text: `make: *** ${recipe} Error 1` }]
    expect(restOf(text, { step: { signs } })).toEqual(nodes)
  })
})
