// What a run leaves on disk, and what that means for its retry.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { skipsInRunnerLogs, withoutLearnedOrder } from '../../../src/live/retry/runner-files.ts'
import { startOf, whyStartDiffers } from '../../../src/live/retry/same-start.ts'
import { newFileNamedIn } from '../../../src/live/retry/tracked-files.ts'
import { folder } from '../../support/cli.js'
import { ctest, failuresOf, gtest, watched } from '../../support/watched.js'

const { signal } = new AbortController()

describe('the start of a retry', () => {
  const CHANGED = 'the tests have changed tracked files'
  const UNKNOWN = 'git cannot tell whether the tracked files have changed'
  const git = (cwd, ...words) => execFileSync('git', words, { cwd, stdio: 'ignore' })
  const programIn = (cwd, env) => ({ argv: ['./kiln'], cwd, env: { PATH: process.env.PATH, ...env } })
  const write = (name, text) => dir => writeFileSync(join(dir, name), text)

  /** Its file `golden` already differs from the index, as after a step that patches the sources. */
  function checkout() {
    const dir = folder({ golden: 'a\0', '.gitattributes': 'golden diff=same', 'build/made': '' })
    git(dir, 'init')
    git(dir, 'config', 'diff.same.textconv', 'true')
    git(dir, 'add', 'golden')
    write('golden', 'b\0')(dir)
    return dir
  }

  async function after(change, dir, program = programIn(join(dir, 'build')), failures = []) {
    const start = await startOf(program, signal, openSync(folder(), 'r'))
    change(dir)
    return whyStartDiffers(program, failures, start, signal)
  }

  test.each([
    ['a new file', write('log', 'c'), undefined],
    ['a change to a tracked file', write('golden', 'c\0'), CHANGED],
    ['a change to the index', dir => git(dir, 'add', 'build/made'), CHANGED],
    ['a change of the branch', dir => git(dir, 'checkout', '--orphan', 'other'), CHANGED],
    ['damage to the repository', write('.git/index', 'torn'), UNKNOWN]
  ])('after %s', async (_, change, why) => expect(await after(change, checkout())).toBe(why))

  test("after a change in the job's checkout, for a command that runs outside it", async () => {
    const dir = checkout()
    expect(await after(write('golden', 'c'), dir, programIn(folder(), { GITHUB_WORKSPACE: dir }))).toBe(CHANGED)
  })

  test('is not known if git fails in one of two checkouts, or failed at first', async () => {
    const broken = folder({ '.git': 'no repository' })
    expect(await after(() => {}, broken, programIn(checkout(), { GITHUB_WORKSPACE: broken }))).toBe(UNKNOWN)
    expect(await after(dir => rmSync(join(dir, '.git')), broken, programIn(broken))).toBe(UNKNOWN)
  })

  test('after a failure that names a new file', async () => {
    const failures = failuresOf(watched(gtest('A! B!')))
    failures[1].failure.message = 'cannot read build/made'
    const dir = checkout()
    const why = 'the failure of Kiln.B names build/made, which the tests have made since'
    expect(await after(() => {}, dir, programIn(dir), failures)).toBe(why)
  })

  test.each([
    ['full', 'the first run has used up the standard input'],
    ['empty', undefined]
  ])('after a first run whose standard input is a file that is %s', async (name, why) => {
    const program = programIn(folder({ full: 'a', empty: '' }))
    const start = await startOf(program, signal, openSync(join(program.cwd, name), 'r'))
    expect(await whyStartDiffers(program, [], start, signal)).toBe(why)
  })
})

describe('a new file that a message names', () => {
  const cwd = folder({ '.git': '', 'out/log.txt': '', 'log.txt': '', out2: '' })

  test.each([
    ['cannot open out/log.txt', 'out/log.txt'],
    ["FileNotFoundError: ('log.txt',)", 'log.txt'],
    ['there is no log.txt.', 'log.txt'],
    ['no folder for out/deep/new.txt', 'out/deep/new.txt'],
    ['there is no other.txt', undefined],
    ['out of fuel, as out2 is', undefined],
    [`cannot open ${join(folder({ 'log.txt': '' }), 'log.txt')}`, undefined]
  ])('%s', (message, file) => expect(newFileNamedIn(message, { cwd }, 0)).toBe(file))

  test('is in a checkout, and no older than the run', () => {
    const madeAt = statSync(join(cwd, 'log.txt')).birthtimeMs
    expect([madeAt, madeAt + 1].map(time => newFileNamedIn('log.txt', { cwd }, time))).toEqual(['log.txt', undefined])
    expect(newFileNamedIn('log.txt', { cwd: folder({ 'log.txt': '' }) }, 0)).toBeUndefined()
  })
})

describe("a runner's files", () => {
  const [ORDER, LOG] = ['CTestCostData.txt', 'LastTest.log'].map(name => `Testing/Temporary/${name}`)
  const runIn = cwd => watched(ctest(['kiln', 'Failed', gtest('A B!')]), { cwd, processes: ['./ci.sh', ['ctest']] })

  test('do not order the retry, and are put back even if it throws', async () => {
    const cwd = folder({ [ORDER]: 'kiln first', [LOG]: '' })
    const found = () => [ORDER, LOG].map(name => existsSync(join(cwd, name)))
    await expect(withoutLearnedOrder(runIn(cwd), () => Promise.reject(found()))).rejects.toEqual([false, true])
    expect(readFileSync(join(cwd, ORDER), 'utf8')).toBe('kiln first')
  })

  test('may be missing, or be removed by the retry', async () => {
    const cwd = folder({ [ORDER]: 'kiln first' })
    expect(await withoutLearnedOrder(runIn(cwd), async () => (rmSync(cwd, { recursive: true }), 7))).toBe(7)
    expect(await withoutLearnedOrder(runIn(cwd), async () => 7)).toBe(7)
  })

  async function skipsIn(cwd, failures = [...failuresOf(watched(gtest('D!'))), ...failuresOf(runIn(cwd))]) {
    return [...(await skipsInRunnerLogs(runIn(cwd), failures))]
  }

  test('show the tests that skipped, and passed in no other entry', async () => {
    const cwd = folder({ [LOG]: [...gtest('A? B? C!'), ...gtest('A')].join('\n') })
    expect(await skipsIn(cwd)).toEqual(['Kiln.B'])
    expect(await skipsIn(cwd, failuresOf(watched(gtest('B!'))))).toEqual([])
  })

  test('show none without a log, and a log that cannot be read is an error', async () => {
    const cwd = folder()
    expect(await skipsIn(cwd)).toEqual([])
    mkdirSync(join(cwd, LOG), { recursive: true })
    await expect(skipsIn(cwd)).rejects.toMatchObject({ code: 'EISDIR' })
  })
})
