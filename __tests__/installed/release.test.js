import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { folder, ROOT } from '../support/cli.js'

test('a release moves its major tag, and an older or malformed one does not', () => {
  const [origin, clone] = [folder(), folder()]
  const git = (cwd, ...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args], {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe'
    }).trim()
  const release = tag => execFileSync(join(ROOT, 'scripts/move-major-tag.sh'), [tag], { cwd: clone, stdio: 'pipe' })
  git(origin, 'init', '--bare')
  git(clone, 'init')
  git(clone, 'remote', 'add', 'origin', origin)
  for (const tag of ['v1.9.0', 'v1.10.0', 'v1.9.1']) {
    git(clone, 'commit', '--allow-empty', '--message', tag)
    git(clone, 'tag', tag)
    release(tag)
  }
  expect(git(origin, 'rev-parse', 'v1')).toBe(git(clone, 'rev-parse', 'v1.10.0'))
  expect(() => release('latest')).toThrow('is not a tag such as')
})

test("the package's major version is the tag that the README uses", () => {
  const read = path => readFileSync(join(ROOT, path), 'utf8')
  const tags = new Set(read('README.md').match(/(?<=flake-triage(?:\/run)?@v)\d+/g))
  expect([...tags]).toEqual([JSON.parse(read('package.json')).version.split('.')[0]])
})

test('the archive that a runner downloads has the actions and no tests', () => {
  const paths = execFileSync('sh', ['-c', 'git archive HEAD | tar -t'], { cwd: ROOT, encoding: 'utf8' }).split('\n')
  expect(paths).toEqual(expect.arrayContaining(['action.yml', 'run/action.yml', 'dist/main.js', 'dist/run.js']))
  expect(paths.filter(path => /^(?:__tests__|bench)\//.test(path))).toEqual([])
})
