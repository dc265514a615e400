// Makes git histories for `bisect` to search.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { folder } from './cli.js'

const SETTINGS = [
  'user.name=Test',
  'user.email=test@example.invalid',
  'protocol.file.allow=always',
  'commit.gpgSign=false'
]

export class Repository {
  constructor(dir) {
    this.dir = dir ?? folder()
    if (!dir) this.git('init', '--quiet', '--initial-branch=main')
  }

  git(...words) {
    const settings = SETTINGS.flatMap(setting => ['-c', setting])
    return execFileSync('git', [...settings, ...words], { cwd: this.dir, encoding: 'utf8', stdio: 'pipe' }).trim()
  }

  /** Commits the files, of which those without content are removed. Returns the commit. */
  commit(files = {}, title = 'Change') {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.dir, name)
      mkdirSync(dirname(path), { recursive: true })
      if (content === undefined) rmSync(path, { force: true })
      else writeFileSync(path, content)
    }
    this.git('add', '--all')
    this.git('commit', '--quiet', '--allow-empty', '--message', title)
    return this.git('rev-parse', 'HEAD')
  }

  /** Adds `count` commits, each with the file `number` and those that `filesOf` gives for that number. */
  commits(count, filesOf = () => ({})) {
    return Array.from({ length: count }, (_, n) => this.commit({ number: `${n}\n`, ...filesOf(n) }, `Change ${n}`))
  }
}

export const linesOf = path => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [])
