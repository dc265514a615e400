import { execFileSync } from 'node:child_process'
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
