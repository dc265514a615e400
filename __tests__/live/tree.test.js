import { ProcessTree, TREE_VARIABLE } from '../../src/live/processes/tree.ts'

test("an orphan that is first seen while it starts another program is still known as the command's", () => {
  const processes = new Map([[1, { pid: 1, parentPid: 0, startedAt: 0, argv: ['init'] }]])
  const variables = new Map()
  const tree = new ProcessTree({
    isCheap: true,
    pids: () => [...processes.keys()],
    read: pid => processes.get(pid),
    originOf: pid => ({ program: { argv: ['sleep'], env: variables.get(pid) ?? {} } })
  })
  for (const pid of [7, 8]) processes.set(pid, { pid, parentPid: 1, startedAt: 5, argv: ['sleep'] })
  expect(tree.scan()).toEqual([])
  variables.set(7, { [TREE_VARIABLE]: tree.id }).set(8, { HOME: '/' })
  expect(tree.scan().map(({ pid }) => pid)).toEqual([7])
})
