import { readQuarantineFiles } from '../../src/collect/files/quarantine-files.ts'
import { folder } from '../support/cli.js'

const read = (name, text) => readQuarantineFiles([name], folder({ [name]: text }))

test("ROCm's file gives its quarantines and where they apply, and no test that is placed in a tier", async () => {
  const listed = await read(
    'c.yaml',
    `test_categories:
  quick:
    test_patterns: ["Smoke/*"]
    exclude:
    exclude:
      - "Slow.One" # runs in the full tier
      - "*DISABLED*" # see #12
      - "Racy.One" #rocm-1016 fixed in develop
    exclude_windows: ["Posix.*"] # https://example.com/issues/7
    labels: [quick]
exclude_gpu:
  exclude_gpu_gfx120X_linux:
    test_patterns: &shared ["Foo.Bar/3"]
    labels: [quick, ex_gpu_gfx120X]
  exclude_gpu_gfx1151:
    test_patterns:
      - *shared
      - "Long.*" # 24 min
      - "*DISABLED*"
`
  )
  expect(listed.map(({ pattern, gpu, os }) => [pattern, gpu, os])).toEqual([
    ['Racy.One', undefined, undefined],
    ['Posix.*', undefined, 'windows'],
    ['Foo.Bar/3', 'gfx120X', 'linux'],
    ['Foo.Bar/3', 'gfx1151', undefined]
  ])
})

test('a plain list has a name a line, with comments', async () => {
  const listed = await read('q.txt', '\ufeff#flaky\r\nA.b  # ticket 7\r\n\r\nt.py::c[a #1]\r\nA.b\r\n')
  expect(listed.map(({ pattern }) => pattern)).toEqual(['A.b', 't.py::c[a #1]'])
})

test.each([
  ['q.yml', 'a: [', /q\.yml cannot be read/],
  ['skip.toml', 'x = []', /one name a line/]
])('%s is refused with the reason', async (name, text, reason) => {
  await expect(read(name, text)).rejects.toThrow(reason)
})

test.each([
  ['q.txt', '# flaky\rA.b\rA.c\r'],
  ['q.yml', '# flaky\rexclude:\r  - A.b\r  - A.c\r']
])('%s is read with CR line ends', async (name, text) => {
  expect((await read(name, text)).map(({ pattern }) => pattern)).toEqual(['A.b', 'A.c'])
})

test("hip-tests' configuration gives the tests, and not the platforms that they are off on", async () => {
  const listed = await read(
    'event.yaml',
    'event:\n  Unit_Wait:\n    disabled: [amd_windows, nvidia_linux]\n  Unit_Record: {}\n'
  )
  expect(listed.map(({ pattern, os }) => [pattern, os])).toEqual([['Unit_Wait', 'windows']])
})
