import { ProcessTree } from '../../src/live/processes/tree.ts'
import { takeStacks } from '../../src/live/stacks/take.ts'
import { NO_PROCESSES } from './workshop.js'

describe('a command that ends while its stacks are taken', () => {
  const worker = { pid: 71, parentPid: 1, startedAt: 1, argv: ['node', 'jest'], cpuMs: 0, seenAt: 0, endedAt: 1 }
  const take = inspected =>
    takeStacks(new ProcessTree(NO_PROCESSES), [worker], 7000, AbortSignal.abort(), true, inspected)

  test('keeps the frames that its inspector gave', async () => {
    const { lines } = await take(new Map([[worker, [['spin at spins.test.js:2']]]]))
    expect(lines).toEqual(['process 71 (node jest) has ended:', '    #0 spin at spins.test.js:2'])
  })

  test('does not blame the GPU for the tools that were never asked', async () => {
    expect((await take(new Map())).lines).toEqual([])
  })
})
