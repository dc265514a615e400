// `bisect` on real repositories. The commands are shell text, and write what they saw into $SEEN.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { folder, runCli } from '../support/cli.js'
import { linesOf, Repository } from '../support/commits.js'

const FROM_3 = 'test "$(cat number)" -lt 3'

function scene(count = 6, filesOf) {
  const [repository, seen, temporary] = [new Repository(), folder(), folder()]
  const commits = repository.commits(count, filesOf)
  const bisect = (flags, script, { cwd = repository.dir, env, good = commits[0] } = {}) =>
    runCli(['bisect', '--good', good, ...flags, '--', ...(Array.isArray(script) ? script : ['bash', '-c', script])], {
      cwd,
      env: { SEEN: seen, TMPDIR: temporary, ...env }
    })
  return { repository, commits, bisect, temporary, seen: name => linesOf(join(seen, name)) }
}

/** Shell text that prints a GoogleTest run, in which each test passes if its condition holds. */
function suite(conditions) {
  const total = Object.keys(conditions).length
  const tests = Object.entries(conditions).map(
    ([name, condition]) =>
      `echo '[ RUN      ] ${name}'; if ${condition}; then echo '[       OK ] ${name} (1 ms)'
      else echo 'a.cc:1: Failure'; echo 'Too hot'; echo '[  FAILED  ] ${name} (1 ms)'; code=1; fi`
  )
  const summary = `echo '[==========] ${total} tests from 1 test suite ran. (1 ms total)'`
  return [`echo '[==========] Running ${total} tests from 1 test suite.'`, ...tests, summary, '(exit ${code-0})'].join(
    '\n'
  )
}

describe('what it finds', () => {
  test('a steady failure, with progress on standard error', async () => {
    const { commits, bisect } = scene()
    const { stdout, stderr, code } = await bisect([], `${FROM_3} || { echo 'error: too hot'; exit 1; }`)
    expect(code).toBe(0)
    expect(stdout).toMatch(new RegExp(`^found {2}${commits[3].slice(0, 7)} Change 3\n.* 0 of .*\n.*error: too hot`))
    expect(stderr).toMatch(/Trying \w{7} Change \d\n[^]*failed\. Likeliest: \w{7} [\d.]+%/)
  })

  test('a flake that got worse', async () => {
    const { commits, bisect } = scene(5)
    const script = `echo >>$SEEN/runs; n=$(wc -l <$SEEN/runs); if ${FROM_3}; then ((n % 12)); else ((n % 3 == 0)); fi`
    expect((await bisect(['--json'], script)).json).toMatchObject({ verdict: 'found', commit: commits[3] })
  })

  test('a hang, while a build may be silent for longer than the stall', async () => {
    const { commits, bisect } = scene(4)
    const { json } = await bisect(['--json', '--stall', '1s', '--build', 'sleep 1.5'], `${FROM_3} || sleep 600`)
    expect(json).toMatchObject({ verdict: 'found', commit: commits[3], failure: 'No progress for 1.0 s' })
  })

  test.each([
    ['false', 'fails-on-good'],
    ['true', 'not-reproduced']
  ])('no commit for `%s`', async (script, verdict) => {
    const { json } = await scene(3).bisect(['--json', '--rounds', '5'], script)
    expect(json).toMatchObject({ verdict, commit: null, commits: [] })
  })

  test.each([
    ['a build that fails', ['--build', 'test $(cat number) != 2'], FROM_3],
    ['exit code 125', [], `test $(cat number) != 2 || exit 125; ${FROM_3}`]
  ])('a range, behind %s', async (_, flags, script) => {
    const { commits, bisect } = scene(5)
    const { json } = await bisect(['--json', ...flags], script)
    expect(json).toMatchObject({ verdict: 'range', commit: null, commits: commits.slice(2, 4) })
  })

  test('the merge that brought the failure in', async () => {
    const { repository, commits, bisect } = scene(2)
    repository.git('checkout', '--quiet', '-b', 'topic', commits[0])
    const beside = repository.commit({ harmless: '' })
    repository.commit({ broken: '' })
    repository.git('checkout', '--quiet', 'main')
    repository.git('merge', '--quiet', '--no-edit', 'topic')
    const merge = repository.git('rev-parse', 'HEAD')
    repository.commit()
    const { json, stderr } = await bisect(['--json'], 'test ! -e broken', { good: beside })
    expect(json.commit).toBe(merge)
    expect(stderr).toContain(`${commits[0].slice(0, 7)}, where they part`)
  })
})

describe('among other failures', () => {
  /** `values` are what the kiln's code returns, commit by commit. */
  const kiln = (values, nameAt = () => 'test_cools') =>
    scene(values.length, n => ({
      'kiln.py': `def heat(): return ${values[n]}`,
      'test_kiln.py': `from kiln import heat\ndef test_opens(): pass\ndef ${nameAt(n)}(): assert heat() == 1`
    }))
  const FOLLOWING = ['--test', 'test_cools']

  test.each([
    ['a break that was mended', [], [1, '(', '(', '(', '(', 1, 2], 6],
    ['a break of the same test that was mended', FOLLOWING, [1, 'no', 'no', 'no', 'no', 1, 2], 6],
    ['a failure whose words change', FOLLOWING, [1, 1, 'None', 'None', 2, 2], 2]
  ])('%s', async (_, flags, values, culprit) => {
    const { commits, bisect } = kiln(values)
    const { json } = await bisect(['--json', ...flags], ['pytest-3', '-q'])
    expect(json).toMatchObject({ verdict: 'found', commit: commits[culprit] })
  })

  test.each(['-q', '-v'])('a failing test that is renamed, under %s', async option => {
    const { commits, bisect } = kiln([1, 1, 2, 2, 2, 2], n => (n < 4 ? 'test_chills' : 'test_cools'))
    const { json } = await bisect(['--json', ...FOLLOWING], ['pytest-3', option])
    expect(json).toMatchObject({ commit: commits[2], notes: [expect.stringContaining('test_chills')] })
  })

  test('blames no commit if only older ones than the bad one fail', async () => {
    const { json } = await scene(6).bisect(['--json', '--rounds', '2'], 'grep -q "[015]" number')
    expect(json).toMatchObject({ verdict: 'not-reproduced', commit: null })
  })
})

test("takes no pass from Go's cache", async () => {
  const source = 'package kiln\nimport "testing"\nfunc TestCools(t *testing.T) {}\n'
  const { bisect, seen } = scene(2, () => ({ 'go.mod': 'module kiln\n', 'kiln_test.go': source }))
  await bisect(['--rounds', '3'], 'GOCACHE=$SEEN/cache go test . >>$SEEN/results')
  expect(seen('results').length).toBeGreaterThan(2)
  expect(seen('results').join()).not.toContain('cached')
})

describe('--test', () => {
  test('follows one test that is younger than the good commit, while another fails earlier', async () => {
    const old = { 'Kiln.Heats': 'test $(cat number) -lt 1' }
    const { commits, bisect } = scene(6, n => ({ 'tests.sh': suite(n < 2 ? old : { ...old, 'Kiln.Cools': FROM_3 }) }))
    const { json } = await bisect(['--json', '--test', 'Kiln.Cools'], ['bash', 'tests.sh'])
    expect(json).toMatchObject({ verdict: 'found', commit: commits[3], failure: 'Too hot' })
  })

  test("follows a test of quiet pytest past another's crash, and skips a commit that cannot load it", async () => {
    const tests = [
      'import os',
      'from kiln import N',
      'def test_heats(): N != 2 or os.abort()',
      'def test_cools(): assert N < 3'
    ]
    const { commits, bisect } = scene(6, n => ({
      'kiln.py': n === 3 ? 'N =' : `N = ${n}`,
      'test_kiln.py': tests.join('\n')
    }))
    const { json } = await bisect(['--json', '--test', 'test_cools'], ['pytest-3', '-q'])
    expect(json).toMatchObject({ verdict: 'range', commits: commits.slice(3, 5) })
  })

  test('follows a hang, while another test fails on every commit', async () => {
    const { commits, bisect } = scene(4)
    const script = suite({ 'Kiln.Heats': 'false', 'Kiln.Cools': `${FROM_3} || sleep 600` })
    const { json } = await bisect(['--json', '--stall', '1s', '--test', 'Kiln.Cools'], script)
    expect(json).toMatchObject({ verdict: 'found', commit: commits[3] })
  })

  test('takes no pass from a run that ends before the test', async () => {
    const { commits, bisect } = scene(5)
    const script = suite({ 'Kiln.Heats': 'test $(cat number) != 3 || exit 9', 'Kiln.Cools': FROM_3 })
    const { json } = await bisect(['--json', '--test', 'Kiln.Cools'], script)
    expect(json).toMatchObject({ verdict: 'range', commits: commits.slice(3, 5) })
  })
})

describe('the work tree', () => {
  test("keeps build output, resets before each run, and leaves the user's repository as it was", async () => {
    const { repository, commits, bisect, seen, temporary } = scene(6, () => ({ 'sub/file': '' }))
    const { dir } = repository
    writeFileSync(join(dir, 'number'), 'unsaved')
    writeFileSync(join(dir, '.git/hooks/post-checkout'), '#!/bin/sh\necho >>$SEEN/hooks', { mode: 0o755 })
    const stateOf = () => [
      readdirSync(dir, { recursive: true }),
      ...['.git/index', '.git/config', '.git/HEAD', 'number'].map(name => readFileSync(join(dir, name), 'hex'))
    ]
    const before = stateOf()
    const build =
      'echo >>output; wc -l <output >>$SEEN/builds; cp ../number .; echo edited >file; git rev-parse HEAD >>$SEEN/heads'
    const { json } = await bisect(
      ['--json', '--build', build, '--reset', 'rm -f used; echo >>$SEEN/resets'],
      `test ! -e used && touch used && ${FROM_3}`,
      { cwd: join(dir, 'sub'), env: { GIT_DIR: join(dir, '.git'), GIT_WORK_TREE: dir } }
    )
    expect(json.commit).toBe(commits[3])
    expect(seen('builds').map(Number)).toEqual(Array.from({ length: json.builds }, (_, index) => index + 1))
    expect(seen('heads')).toEqual(expect.arrayContaining(commits.slice(2, 4)))
    expect(seen('resets')).toHaveLength(json.runs)
    expect([seen('hooks'), readdirSync(temporary)]).toEqual([[], []])
    expect(stateOf()).toEqual(before)
  })

  test.each(['--depth=5', '--filter=blob:none'])('works in a clone made with %s, and has its tags', async option => {
    const { repository, commits, bisect, seen } = scene()
    repository.git('tag', 'v1', commits[1])
    repository.git('config', 'uploadpack.allowFilter', 'true')
    const cwd = folder()
    repository.git('clone', '--quiet', option, `file://${repository.dir}`, cwd)
    const { json } = await bisect(['--json', '--build', 'git describe --tags >>$SEEN/tags'], FROM_3, {
      cwd,
      good: 'v1'
    })
    expect(json.commit).toBe(commits[3])
    expect(seen('tags')).toContain(`v1-2-g${commits[3].slice(0, 7)}`)
  })

  test('gives a file of each commit a time in another second', async () => {
    const { bisect, seen } = scene()
    await bisect(['--build', 'date -r number +%s >>$SEEN/times'], FROM_3)
    expect(new Set(seen('times')).size).toBe(Math.max(2, seen('times').length))
  })

  test.each([
    ['INT', 130],
    ['KILL', null]
  ])('goes on after SIG%s, with its runs and its build output', async (signal, expectedCode) => {
    const { commits, bisect, seen } = scene(12)
    const flags = ['--json', '--build', 'echo >>output; wc -l <output >>$SEEN/builds']
    const script = `echo >>$SEEN/runs; if [ $(wc -l <$SEEN/runs) = 5 ]; then kill -${signal} $PPID; sleep 1; exit 1; fi; ${FROM_3}`
    const first = await bisect(flags, script)
    expect(first.code).toBe(expectedCode)
    const soFar = { verdict: 'range', interrupted: true, runs: 4, commits: expect.arrayContaining([commits[3]]) }
    expect(first.json).toEqual(expectedCode ? expect.objectContaining(soFar) : undefined)
    const { json, stderr } = await bisect(flags, script)
    expect(stderr).toContain('Going on after 4 runs')
    expect(json).toMatchObject({ commit: commits[3], runs: seen('runs').length - 1 })
    expect(Number(seen('builds').at(-1))).toBe(json.builds)
  })

  test('skips no commit for a build that was interrupted', async () => {
    const { commits, bisect } = scene(4)
    const flags = ['--json', '--build', 'test -e $SEEN/once || { touch $SEEN/once; kill -INT $PPID; sleep 600; }']
    expect(await bisect(flags, FROM_3)).toMatchObject({ code: 130, json: { interrupted: true, runs: 0 } })
    expect((await bisect(flags, FROM_3)).json).toMatchObject({ verdict: 'found', commit: commits[3] })
  })
})

describe('submodules', () => {
  /** The library's number goes from 0 to 5 in one bump. */
  function bumped(alsoInBump) {
    const [outer, library] = [scene(1), new Repository()]
    const { repository } = outer
    const inner = library.commits(6)
    repository.git('submodule', 'add', '--quiet', '--name', 'named', library.dir, 'libs/kiln')
    const checkout = new Repository(join(repository.dir, 'libs/kiln'))
    checkout.git('checkout', '--quiet', inner[0])
    const good = repository.commit()
    checkout.git('checkout', '--quiet', inner[5])
    const bump = repository.commit(alsoInBump, 'Bump kiln')
    repository.commit({ later: '' })
    return { ...outer, checkout, inner, good, bump }
  }
  const IN_LIBRARY = `cd libs/kiln; ${FROM_3}`

  test.each([[[]], [['--build', 'git submodule update']]])('goes on inside a bump, with the flags %j', async flags => {
    const { bisect, checkout, inner, good, bump } = bumped()
    const { json } = await bisect(['--json', ...flags], IN_LIBRARY, { good })
    expect(json).toMatchObject({ commit: inner[3], suspects: [{ submodule: { path: 'libs/kiln', movedBy: bump } }] })
    expect([checkout.git('rev-parse', 'HEAD'), checkout.git('status', '--short')]).toEqual([inner[5], ''])
    expect(existsSync(join(checkout.dir, 'number'))).toBe(true)
  })

  test('fetches a commit that the clone lacks, and goes on inside a submodule of a submodule', async () => {
    const { repository: middle, inner, good } = bumped()
    const { repository, bisect } = scene(1)
    const later = middle.git('rev-parse', 'HEAD')
    middle.git('reset', '--quiet', '--hard', good)
    repository.git('submodule', 'add', '--quiet', `file://${middle.dir}`, 'middle')
    repository.git('submodule', 'update', '--quiet', '--init', '--recursive')
    const start = repository.commit()
    middle.git('reset', '--quiet', '--hard', later)
    repository.git('update-index', '--cacheinfo', `160000,${later},middle`)
    repository.git('commit', '--quiet', '--message', 'Bump middle')
    const { json } = await bisect(['--json'], `cd middle; ${IN_LIBRARY}`, { good: start })
    expect(json).toMatchObject({ commit: inner[3], suspects: [{ submodule: { path: 'middle/libs/kiln' } }] })
  })

  test('stays at a commit that also changes a file', async () => {
    const { bisect, good, bump } = bumped({ other: '' })
    expect((await bisect(['--json'], IN_LIBRARY, { good })).json.commit).toBe(bump)
  })

  test("blames none of its commits if the build goes by the outer commit, as a download's does", async () => {
    const { bisect, good, bump } = bumped()
    const { json } = await bisect(['--json'], `test $(git rev-parse HEAD) = ${good}`, { good })
    expect(json).toMatchObject({ commit: bump, notes: [expect.stringContaining('does not seem to use')] })
  })
})

describe('mistakes', () => {
  test.each([
    ['an unknown revision', ['--bad', 'nope'], 'true', /--bad nope is no commit/],
    ['revisions in the wrong order', ['--good', 'HEAD', '--bad', 'HEAD~2'], 'true', /--good must be older/],
    ['a missing program', [], ['./nope'], /did not start\.\n\.\/nope could not be started[^]*full path/],
    ['a missing program in a shell', [], 'nope-nope', /did not start\.\n.*not found/],
    ['a build that never works', ['--build', 'echo no rule; exit 2'], 'true', /Neither[^]*exit code 2\.\nno rule/],
    ['a reset that fails', ['--reset', 'echo busy; exit 3'], 'true', /The reset ended with exit code 3\.\nbusy/],
    ['a misspelt test', ['--test', 'Kiln.Cols'], suite({ 'Kiln.Cools': FROM_3 }), /no test named Kiln.Cols/],
    ['a confidence that is no percentage', ['--confidence', '0.9'], 'true', /--confidence must be a percentage/]
  ])('%s is an error, and leaves nothing behind', async (_, flags, script, message) => {
    const { bisect, temporary } = scene(4)
    const { code, stdout, stderr } = await bisect(flags, script)
    expect(stderr).toMatch(message)
    expect([code, stdout, readdirSync(temporary)]).toEqual([2, '', []])
  })

  test('a folder outside any repository is an error', async () => {
    const { code, stderr } = await scene(1).bisect([], 'true', { cwd: folder() })
    expect([code, stderr]).toEqual([2, expect.stringContaining('not a git repository')])
  })
})
