// Reads what was recorded on a real GPU. fixtures/gpu has the programs.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { GPU_DEBUGGERS, readStacks } from '../../src/live/stacks/debuggers.ts'
import { describeStacks } from '../../src/live/stacks/fold.ts'
import { hasStickyGpuError } from '../../src/read/marks/poison.ts'
import { ROOT } from '../support/cli.js'
import { findings, Workshop } from './workshop.js'

const recorded = name => readFileSync(join(ROOT, '__tests__/fixtures/gpu', `h200-${name}`), 'utf8')
const triage = log => new Workshop().triage(log, 124)
const findingOf = (report, test) =>
  report.findings.find(({ subjects }) => subjects.some(subject => subject.test === test))
const stacksBy = (name, text) =>
  describeStacks(
    readStacks(
      GPU_DEBUGGERS.find(tool => tool.name === name),
      text
    )
  )

test("cuda-gdb's answer leads with each kernel and the test's frame, and the rest is folded", () => {
  const lines = stacksBy('cuda-gdb', recorded('cuda-gdb.txt'))
  expect(lines.slice(0, 3)).toEqual([
    'GPU kernel: wait_for_flag<<<(1,1,1),(32,1,1)>>> at /src/kernels.cu:20',
    'GPU kernel: wait_for_peer<<<(1,1,1),(32,1,1)>>> at /src/kernels.cu:13, inlined from kernels.cu:61',
    "The test's own frame: Streams_BothWait_Test::TestBody at /src/kernels.cu:71"
  ])
  expect(lines).toEqual(
    expect.arrayContaining([
      '    #0 to #5: no names in libcuda.so.1',
      '    and 8 outer frames',
      '  2 threads in libcuda.so.1'
    ])
  )
  expect(lines.join('\n')).not.toMatch(/testing::|2 GPU threads/)
})

test('with no kernel running, the thread that cuda-gdb has in focus is shown once', () => {
  const text =
    '#0  0x1 in pause () from /lib/libc.so.6\n\nThread 1 (Thread 0x7 (LWP 9)):\n#0  0x1 in pause () from /lib/libc.so.6'
  expect(stacksBy('cuda-gdb', text)).toEqual(['    #0 pause in libc.so.6'])
})

test("in a simulated answer of rocgdb, a kernel's waves are folded and the line that they wait in is named", () => {
  const wave = number =>
    `Thread ${number} (AMDGPU Wave 1:2:1:${number} (0,0,0)/0 "kiln"):\n#0  lock () at lock.h:3\n#1  fire () at kiln.hip:7`
  expect(stacksBy('rocgdb', [5, 6, 7].map(wave).join('\n')).slice(0, 2)).toEqual([
    'GPU kernel: fire at kiln.hip:7, in lock at lock.h:3',
    '  3 GPU threads:'
  ])
})

test('GoogleTest: hangs name their kernels, and only the real failures are left', async () => {
  const report = await triage(recorded('gtest.log'))
  expect(findings(report)).toEqual([
    'hang Barrier.Waits',
    'hang Streams.BothWait',
    'unconfirmed Pool.NullPointer',
    'unconfirmed Sum.Wrong'
  ])
  expect(findingOf(report, 'Sum.Wrong').excerpt).not.toContain('illegal')
  expect(report.totals).toEqual({ passed: 5, failed: 4, skipped: 0 })
})

test.each([
  ['pytest.log', ['test_sleeps', 'test_waits']],
  ['xdist.log', ['test_waits']]
])('PyTorch, %s: the same, with the kernel, then the test, then Python and native frames', async (log, hung) => {
  const report = await triage(recorded(log))
  const named = (verdict, tests) => tests.map(test => `${verdict} test_kernels.py::${test}`)
  expect(findings(report)).toEqual([...named('hang', hung), ...named('unconfirmed', ['test_index', 'test_wrong'])])
  expect(findingOf(report, 'test_kernels.py::test_wrong').message).toContain('5.0 == 6')
  expect(findingOf(report, 'test_kernels.py::test_waits').stack).toMatch(
    /^GPU kernel: .*\nThe test's own frame: test_\w+ at \/src\/test_kernels.py:\d+\n.*#0 synchronize.*cudaDeviceSynchronize/s
  )
})

test.each([
  ['HIP error: an illegal memory access was encountered', true],
  ['cupy.cuda.driver.CUDADriverError: CUDA_ERROR_MISALIGNED_ADDRESS', true],
  ['Expected equality of these values:\n  cudaDeviceSynchronize()\n    Which is: 719\n  cudaSuccess', true],
  ['Expected equality of these values:\n  total\n    Which is: 700\n  701', false],
  ['CUDA error: out of memory', false],
  ['runtime error: load of misaligned address 0x5591 for type int', false]
])('whether %j sticks: %s', (message, sticks) => {
  expect(hasStickyGpuError({ failure: { kind: 'failure', message, excerpt: '' } })).toBe(sticks)
})
