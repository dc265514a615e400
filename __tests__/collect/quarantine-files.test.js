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
  ['skip.toml', 'x = []', /one name a line/],
  ['skip.py', 'x = []', /sets none of skip_tests/],
  ['skip.py', '\nskip_tests = load()', /line 2 is no plain string/],
  ['skip.py', 'skip_tests = {"common": {"nn": [f"test_{n}"]}}', /line 1 is no plain string/],
  ['skip.py', 'skip_tests = {"common": {"nn": ["a"', /line 1 is no plain string/],
  ['skip.py', 'GENERIC_TEST_TO_IGNORE = []\nif asan:\n  GENERIC_TEST_TO_IGNORE += ["a"]', /line 3 is no plain string/]
])('%s is refused with the reason', async (name, text, reason) => {
  await expect(read(name, text)).rejects.toThrow(reason)
})

test.each([
  ['q.txt', '# flaky\rA.b\rA.c\r'],
  ['q.yml', '# flaky\rexclude:\r  - A.b\r  - A.c\r']
])('%s is read with CR line ends', async (name, text) => {
  expect((await read(name, text)).map(({ pattern }) => pattern)).toEqual(['A.b', 'A.c'])
})

test("TheRock's skip lists are read without being run", async () => {
  const listed = await read(
    'skip.py',
    `import sys
sys.exit(1)
skip_tests = {
    "gfx94": {"cuda": {'test_set'}},
    "common": {"nn": [
        # "test_commented",
        "test_a"  # no comma, so Python joins the two
        "test_b",
    ]},
    "windows": {"torch": ("test_c",)},
}
TEST_TO_IGNORE: dict = {"gfx110X-all": {"windows": ["Unit_Wait - uint64_t"]}}
GENERIC_TEST_TO_IGNORE = ["Unit_link"]
def main():
    ignored = list(GENERIC_TEST_TO_IGNORE)
`
  )
  expect(listed.map(({ pattern, gpu, os }) => [pattern, gpu, os])).toEqual([
    ['test_set', 'gfx94X', undefined],
    ['test_atest_b', undefined, undefined],
    ['test_c', undefined, 'windows'],
    ['Unit_Wait - uint64_t', 'gfx110X', 'windows'],
    ['Unit_link', undefined, undefined]
  ])
})

test("hip-tests' configuration gives the tests, and not the platforms that they are off on", async () => {
  const listed = await read(
    'event.yaml',
    'event:\n  Unit_Wait:\n    disabled: [amd_windows, nvidia_linux]\n  Unit_Record: {}\n'
  )
  expect(listed.map(({ pattern, os }) => [pattern, os])).toEqual([['Unit_Wait', 'windows']])
})
