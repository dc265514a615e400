// `flake-triage stress --changed` on real test tools. Vitest needs ALL_TOOLS; see docs/tools.md.
import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { Workshop } from '../live/workshop.js'
import { ROOT } from '../support/cli.js'

const NOTE_IN_C = `#include <fstream>
bool note(const char *name) {
  std::ofstream("ran", std::ios::app) << name << "\\n";
  return name[0] != 'n' || !getenv("FAIL");
}
`
const noteInJavaScript = imports => `${imports}
function note(name) {
  fs.appendFileSync('ran', name + '\\n')
  return name !== 'new' || !process.env.FAIL
}
`
const testInJavaScript = (name, noted) =>
  `describe('kiln (large)', () => {\n  test('${name}', () => {\n    expect(note('${noted}')).toBe(true)\n  })\n})\n`
const GTEST = {
  file: 'kiln.cc',
  head: `#include <gtest/gtest.h>\n${NOTE_IN_C}`,
  testOf: (name, noted) => `TEST(Kiln, ${name}) {\n  EXPECT_TRUE(note("${noted}"));\n}\n`,
  build: 'g++ kiln.cc -lgtest -lgtest_main -pthread -o kiln'
}

/** In each project a test notes a word in the file `ran`. The one that notes "new" fails if FAIL is set. */
const PROJECTS = {
  GoogleTest: { ...GTEST, command: './kiln' },
  ctest: { ...GTEST, command: 'ctest', files: { 'CTestTestfile.cmake': 'add_test(kiln ./kiln)\n' } },
  Catch2: {
    file: 'kiln.cc',
    head: `#include <catch2/catch.hpp>\n${NOTE_IN_C}`,
    testOf: (name, noted) => `TEST_CASE("${name}") {\n  CHECK(note("${noted}"));\n}\n`,
    build: 'g++ kiln.cc -lCatch2WithMain -o kiln',
    command: './kiln'
  },
  pytest: {
    file: 'test_kiln.py',
    head: 'import os\ndef note(name):\n    open("ran", "a").write(name + "\\n")\n    return name != "new" or not os.getenv("FAIL")\n',
    testOf: (name, noted) => `def test_${name}():\n    assert note("${noted}")\n`,
    command: 'pytest-3 -q'
  },
  go: {
    file: 'kiln_test.go',
    files: { 'go.mod': 'module kiln\n\ngo 1.19\n' },
    head: `package kiln
import ("os"; "testing")
func note(name string) bool {
	file, _ := os.OpenFile("ran", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0600)
	file.WriteString(name + "\\n")
	return name != "new" || os.Getenv("FAIL") == ""
}
`,
    testOf: (name, noted) => `func Test${name}(t *testing.T) {\n\tif !note("${noted}") {\n\t\tt.Fail()\n\t}\n}\n`,
    command: 'go test ./...'
  },
  jest: {
    file: 'kiln.test.js',
    files: { 'package.json': '{}' },
    head: noteInJavaScript("const fs = require('fs')"),
    testOf: testInJavaScript,
    modules: ROOT,
    command: 'node_modules/.bin/jest'
  },
  ...(process.env.ALL_TOOLS && {
    vitest: {
      file: 'kiln.test.mjs',
      files: { 'package.json': '{}' },
      head: noteInJavaScript("import fs from 'node:fs'\nimport { describe, expect, test } from 'vitest'"),
      testOf: testInJavaScript,
      modules: process.env.JS_TOOLS,
      command: 'npx vitest'
    }
  })
}

const sourceOf = ({ head, testOf }, tests) => [head, ...tests.map(words => testOf(...words))].join('\n')

/** A checkout with two tests committed. */
function checkoutOf(project) {
  const source = sourceOf(project, [
    ['Fires', 'kept'],
    ['Cools', 'before']
  ])
  const shop = new Workshop({ HOME: process.env.HOME }, { ...project.files, [project.file]: source })
  shop.write('.gitignore', 'node_modules\n')
  shop.track('.')
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.invalid', 'commit', '-qm', 'Start'], {
    cwd: shop.dir
  })
  if (project.modules) symlinkSync(join(project.modules, 'node_modules'), join(shop.dir, 'node_modules'))
  return shop
}

test.each(Object.entries(PROJECTS))(
  '%s repeats just the edited and the added test',
  async (_, project) => {
    const shop = checkoutOf(project)
    shop.write(
      project.file,
      sourceOf(project, [
        ['FiresAgain', 'new'],
        ['Fires', 'kept'],
        ['Cools', 'edited']
      ])
    )
    if (project.build) execFileSync('sh', ['-c', project.build], { cwd: shop.dir })
    const passed = await shop.cli('stress', '--changed', 'HEAD', '--rounds', '2', project.command)
    expect([passed.code, passed.stdout]).toEqual([
      0,
      expect.stringContaining('2 tests added or edited since HEAD did not fail in 2 rounds')
    ])
    expect(shop.read('ran').trim().split('\n').sort()).toEqual(['edited', 'edited', 'new', 'new'])

    const failed = await shop.cli('stress', '--changed', 'HEAD', '--rounds', '1', '--json', `FAIL=1 ${project.command}`)
    expect([failed.code, JSON.parse(failed.stdout).tests]).toMatchObject([
      1,
      [{ test: expect.stringContaining('FiresAgain') }]
    ])
  },
  300_000
)

describe('with pytest', () => {
  const project = PROJECTS.pytest
  const NEW = 'from test_kiln import note\ndef test_new():\n    assert note("new")\n'

  test('a change with no test passes at once, and says so', async () => {
    const shop = checkoutOf(project)
    shop.write('README.md', 'Kilns')
    const { code, stdout } = await shop.cli('stress', '--changed', 'HEAD', 'pytest-3')
    expect([code, stdout, shop.read('ran')]).toEqual([0, expect.stringContaining('No test was added or edited'), ''])
  })

  test('the job summary names the test that failed', async () => {
    const shop = checkoutOf(project)
    Object.assign(shop.env, { FAIL: '1', GITHUB_STEP_SUMMARY: join(shop.dir, 'summary.md') })
    shop.write('test_new.py', NEW)
    await shop.cli('stress', '--changed', 'HEAD', '--rounds', '2', '--', 'pytest-3', '-x')
    expect(shop.read('summary.md')).toMatch(/^## A changed test fails[^]*test_new\.py::test_new.*2 of 2/)
  })

  test('one round runs even when the budget is too short', async () => {
    const shop = checkoutOf(project)
    shop.write('test_new.py', NEW)
    const { rounds } = await shop.json('stress', '--changed', 'HEAD', '--budget', '1ms', 'pytest-3')
    expect([rounds, shop.read('ran')]).toEqual([1, 'new\n'])
  })

  test.each([
    ['HEAD', 'pytest-3', 'could not be listed'],
    ['HEAD', 'pytest-3 | cat', 'give it the test tool itself'],
    ['nowhere', 'pytest-3', 'git finds no commit']
  ])('--changed %s %s does not pass: %s', async (revision, command, message) => {
    const shop = checkoutOf(project)
    shop.write('test_new.py', 'def test_new(:\n')
    const { code, stderr } = await shop.cli('stress', '--changed', revision, command)
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
  })
})
