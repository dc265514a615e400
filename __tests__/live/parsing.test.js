// The samples of rocgdb, py-spy, jstack, cdb, PowerShell and ps are written by hand in those programs' formats.
import { readLimits } from '../../src/live/limits.ts'
import { readPs, readWindowsProcesses } from '../../src/live/processes/listed.ts'
import { ProcessTree } from '../../src/live/processes/tree.ts'
import { programsInScript } from '../../src/live/read-script.ts'
import { GPU_DEBUGGERS, LANGUAGE_DEBUGGERS, NATIVE_DEBUGGERS, readStacks } from '../../src/live/stacks/debuggers.ts'
import { foldThreads } from '../../src/live/stacks/fold.ts'
import { hangsAgain } from '../../src/live/workers/examine.ts'
import { Values } from '../../src/read/settings/settings.ts'
import { toolNamed } from '../../src/read/tools/index.ts'

const SAMPLES = {
  rocgdb: [
    `0x00007f1 in ioctl () from /lib/libc.so.6
Thread 1 (Thread 0x7f2 (LWP 41) "kiln"):
#0  0x00007f1 in ioctl () from /lib/libc.so.6
#1  0x00005a1 in Kiln<float>::operator() (this=...) at kiln.cpp:12
Thread 5 (AMDGPU Wave 1:2:1:1 (0,0,0)/0 "kiln"):
#0  fire (flag=...) at kiln.hip:7`,
    [['ioctl at /lib/libc.so.6', 'Kiln<float>::operator() at kiln.cpp:12'], ['fire at kiln.hip:7']]
  ],
  'eu-stack': [
    'PID 41 - process\nTID 41:\n#0  0x00007f1     pause\n    pause.c:29:10\n#1  0x00005a1\nTID 42:\n#0  0x00007f2 poll\n#1  0x00007f3 _PyEval_EvalFrameDefault\n#2  0x00007f4 main',
    [
      ['pause at pause.c:29', '0x00005a1'],
      ['poll', '(the Python interpreter)']
    ]
  ],
  cdb: [
    [
      "0:000> cdb: Reading initial command '~*kcn 40; qd'",
      '.  0  Id: 1a2c.1b30 Suspend: 1 Teb: 000000f1`2c3d4000 Unfrozen',
      ' # Call Site',
      '00 ntdll!NtWaitForSingleObject',
      '01 (Inline Function) kiln!wait_for_fence [C:\\src\\kiln.cpp @ 12]',
      '',
      '   1  Id: 1a2c.0f10 Suspend: 1 Teb: 000000f1`2c3d6000 Unfrozen',
      ' # Call Site',
      '00 ntdll!NtWaitForWorkViaWorkerFactory',
      'quit:'
    ].join('\r\n'),
    [
      ['ntdll!NtWaitForSingleObject', 'kiln!wait_for_fence at C:\\src\\kiln.cpp @ 12'],
      ['ntdll!NtWaitForWorkViaWorkerFactory']
    ]
  ],
  'py-spy': [
    'Process 41: python3 -m pytest\nPython v3.11.2 (/usr/bin/python3.11)\n\nThread 41 (idle): "MainThread"\n    wait (threading.py:320)\n    test_flush (test_io.py:7)',
    [['wait at threading.py:320', 'test_flush at test_io.py:7']]
  ],
  jstack: [
    '"main" #1 prio=5 waiting on condition\n   java.lang.Thread.State: WAITING\n\tat shop.Kiln.fire(Kiln.java:12)\n\t- locked <0x1>\n\n"VM Thread" runnable',
    [['shop.Kiln.fire at Kiln.java:12']]
  ]
}

test.each(Object.entries(SAMPLES))('the stacks of %s are read', (name, [text, threads]) => {
  const tool = [...GPU_DEBUGGERS, ...NATIVE_DEBUGGERS, ...LANGUAGE_DEBUGGERS].find(known => known.name === name)
  expect(Object.values(readStacks(tool, text)).flat()).toEqual(threads)
})

test('like threads are folded, with the first thread first and then the rarest', () => {
  expect(foldThreads([['main'], ['idle'], ['idle'], ['lock', 'work']]).map(line => line.trim())).toEqual([
    ...['1 thread:', '#0 main'],
    ...['1 thread:', '#0 lock', '#1 work'],
    ...['2 threads:', '#0 idle']
  ])
})

test('a Windows tree leaves out an older process whose parent had the same id', () => {
  const listed = readWindowsProcesses(
    [
      '4 0 134100000000000000 900000000 ',
      '500 90 134100000500000000 150000 ctest -V',
      '600 500 134100000510000000 20000000 "C:\\Program Files\\kiln.exe" --gtest_filter="A.*"',
      '700 500 134100000100000000 0 explorer.exe'
    ].join('\r\n')
  )
  const signalled = []
  const tree = new ProcessTree({
    isCheap: false,
    pids: () => listed.map(({ pid }) => pid),
    read: pid => listed.find(info => info.pid === pid),
    signal: pid => signalled.push(pid)
  })
  tree.setRoot(500)
  const members = tree.scan()
  expect(members[1]).toMatchObject({ argv: ['C:\\Program Files\\kiln.exe', '--gtest_filter=A.*'], cpuMs: 2000 })
  // The id is given to another process.
  listed[2] = { ...listed[2], startedAt: listed[2].startedAt + 1e7 }
  tree.signal(members, 'SIGKILL')
  expect([members.map(({ pid }) => pid), signalled]).toEqual([[500, 600], [500]])
})

test('ps is read without its zombies', () => {
  const text =
    '  41     1 R+    1:02.50 Sat Jan  2 09:25:18 2027 ./kiln --fast\n  42    41 Z     0:00.00 Sat Jan  2 09:25:19 2027 (sh)\n'
  expect(readPs(text)).toMatchObject([
    { pid: 41, parentPid: 1, cpuMs: 62_500, isRunning: true, argv: ['./kiln', '--fast'] }
  ])
})

test('a time needs its unit', () => {
  const stallOf = stall =>
    readLimits(
      new Values(
        name => ({ stall })[name],
        name => `--${name}`
      )
    ).stallMs
  expect(['90s', '1h30m', '2 minutes', ''].map(stallOf)).toEqual([90_000, 5_400_000, 120_000, undefined])
  for (const bad of ['300', '0s', '-5m', 'soon', '5m later'])
    expect(() => stallOf(bad)).toThrow('--stall must be a time')
})

describe('selecting tests', () => {
  const select = (tool, argv, subset, env = {}) => toolNamed(tool).launcher.select({ argv, cwd: '/', env }, subset)

  test('GoogleTest drops the filter and the shard, and renames the report', () => {
    const env = { GTEST_TOTAL_SHARDS: '2', GTEST_SHARD_INDEX: '1', GTEST_OUTPUT: 'json', HOME: '/h' }
    const subset = { tests: ['A.b', 'A.c'], seed: 7, scratch: '/s', reportSuffix: 'resumed-1' }
    expect(select('gtest', ['./t', '--yaml', 'a.yaml', '--gtest_filter=A.*', '--gtest_repeat=9'], subset, env)).toEqual(
      {
        argv: './t --yaml a.yaml --gtest_random_seed=7 --gtest_output=json:test_detail.resumed-1.json --gtest_flagfile=/s/filter'.split(
          ' '
        ),
        cwd: '/',
        env: { HOME: '/h' },
        files: { filter: '--gtest_filter=A.b:A.c\n' }
      }
    )
  })

  test('Catch2 drops its specs and shard, and keeps other options with their values', () => {
    const argv = './t -s [gpu] --device 1 --shard-count=4 --shard-index 2 -r console -r junit::out=r.xml ~slow'.split(
      ' '
    )
    expect(select('catch2', argv, { tests: ['a, b', 'c'], reportSuffix: 'resumed-1' }).argv.join(' ')).toBe(
      './t -s --device 1 -r console -r junit::out=r.resumed-1.xml a\\, b,c'
    )
  })

  test('pytest drops the paths of tests, and keeps a path that is the value of an option', () => {
    const argv = 'python -m pytest -v tests --ignore tests/old --device gpu --junitxml r.xml other/test_b.py'.split(' ')
    expect(select('pytest', argv, { tests: ['tests/test_a.py::test_a'] }).argv.join(' ')).toBe(
      'python -m pytest -v --ignore tests/old --device gpu --maxfail=0 tests/test_a.py::test_a'
    )
  })

  test.each([
    ['/usr/bin/python3 /usr/bin/pytest-3 -v', true],
    ['python3.12 -X dev -m pytest', true],
    ['timeout 60 pytest', false],
    ['python run_tests.py pytest', false],
    ['python -m pip install pytest', false]
  ])('%s is pytest itself: %s', (line, expected) => {
    expect(toolNamed('pytest').launcher.recognises(line.split(' '))).toBe(expected)
  })
})

describe('a stopped worker of xdist', () => {
  const frame = (file, line, name) => `  File "${file}", line ${line} in ${name}`
  const inTest = line => [
    frame('a.py', line, 'test_a'),
    frame('/lib/_pytest/runner.py', 112, 'pytest_runtest_protocol')
  ]
  const BOOTSTRAP = [frame('/lib/execnet/gateway_base.py', 1060, 'serve'), frame('<string>', 1, '<module>')]
  const WAITING = frame('/lib/threading.py', 320, 'wait')
  const onMainThread = line => ['Current thread 0x1 (most recent call first):', ...inTest(line), ...BOOTSTRAP]
  const onSecondThread = line => ['Thread 0x2:', ...inTest(line), 'Current thread 0x1:', WAITING, ...BOOTSTRAP]
  const parent = {}
  function stopped(dump, ...after) {
    const lastWords = toolNamed('pytest').workers.readLastWords()
    for (const line of ['Fatal Python error: Aborted', ...dump, '[gw0] node down: Not properly terminated', ...after])
      lastWords.read(line)
    return { member: { parent }, lastWords }
  }

  test.each([onMainThread, onSecondThread])("shows the test's thread first: %p", dump =>
    expect(stopped(dump(7)).lastWords.hang().threads[0]).toEqual(['test_a at a.py:7'])
  )

  test('hangs again in the same place, on whichever thread', () =>
    expect(hangsAgain(stopped(onSecondThread(7)), [stopped(onMainThread(7))])).toBe(true))

  test('hangs again in a loop of the same test', () => {
    const [earlier, later] = [7, 8].map(line => stopped(onMainThread(line), '[gw0] [ 25%] FAILED a.py::test_a '))
    expect(hangsAgain(later, [earlier])).toBe(true)
  })

  test('does not hang again in another place, though the threads that took the signals waited alike', () =>
    expect(hangsAgain(stopped(onSecondThread(7)), [stopped(onSecondThread(20))])).toBe(false))
})

describe('the place of quiet pytest', () => {
  const LISTED = ['a.py::test_a[0]', 'a.py::test_a[1]', 'a.py::test_a[2]', 'a.py::test_b']
  const positionAfter = (progress, ...functions) => {
    const follower = toolNamed('pytest').launcher.followQuiet()
    const frames = [...functions, 'pytest_runtest_protocol'].map(name => `  File "a.py", line 1 in ${name}`)
    for (const line of ['.'.repeat(79), 'another program', ...progress, 'Fatal Python error: Aborted', ...frames])
      follower.read(line)
    return follower.unfinished().map(run => run.positionIn(LISTED)?.interrupted)
  }

  test('is told by its letters', () => expect(positionAfter(['.F'], 'test_a')).toEqual([LISTED[2]]))

  test('is the finished test, in a tear-down', () =>
    expect(positionAfter(['..'], 'pytest_runtest_teardown')).toEqual([LISTED[1]]))

  test.each([
    ['the stack shows another test', ['.'], 'test_b'],
    ['an error may be a second letter of one test', ['.E'], 'test_a'],
    ['it collected other tests', ['=== test session starts ===', 'collected 9 items', 'a.py .'], 'test_a'],
    ['it has workers', ['=== test session starts ===', '2 workers [4 items]', '.'], 'test_a']
  ])('is not guessed if %s', (_, progress, name) => expect(positionAfter(progress, name)).toEqual([undefined]))
})

describe('the programs of a script', () => {
  const programsIn = script => programsInScript({ argv: ['sh', '-ec', script], cwd: '/src', env: { HOME: '/h' } })

  test('have the folder and the variables that it gives them', async () => {
    expect(await programsIn('cd build && export A=1; B=$HOME/x ./kiln --fast > out.txt')).toEqual([
      { argv: ['./kiln', '--fast'], cwd: '/src/build', env: { HOME: '/h', A: '1', B: '/h/x' } }
    ])
  })

  test('get an inherited variable that it sets anew, and not the folder of a subshell', async () => {
    expect((await programsIn('HOME=/x; (cd a); ./kiln'))[0]).toEqual({
      argv: ['./kiln'],
      cwd: '/src',
      env: { HOME: '/x' }
    })
  })

  test.each([
    '. ./env.sh; ./kiln',
    'A=$(nproc) ./kiln',
    'A=$UNSET ./kiln',
    './kiln "$@"',
    'if [ -d $A ]; then cd a; fi; ./kiln',
    'for n in 1 2; do ./kiln; done'
  ])('are not guessed in: %s', async script => expect(await programsIn(script)).toEqual([]))
})
