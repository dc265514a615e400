import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../text/errors.ts'
import { runHelper, type HelperResult } from '../processes/helper.ts'

/** A checkout of a partial clone downloads its files. */
const LIMIT_MS = 2 * 60 * 60_000
/** Git sets these for hooks and aliases. In another work tree they would point back at the user's. */
const CHECKOUT_VARIABLES = ['GIT_DIR', 'GIT_COMMON_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX']
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'log.showSignature=false'
]

export const SUBMODULE_MODE = '160000'

export const environmentOutsideCheckout = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !CHECKOUT_VARIABLES.includes(name)))

/** Runs git on one repository. */
export class Git {
  /** Without a `gitDir`, git looks for the repository from `folder` upwards. With one, `folder` is its work tree. */
  constructor(
    readonly folder: string,
    private readonly cancel: AbortSignal,
    readonly gitDir?: string
  ) {}

  /** What git prints. A failure is an error in git's own words. */
  async run(...words: string[]): Promise<string> {
    const { ending, exitCode, stdout, stderr } = await this.start(words)
    if (ending === 'missing') throw new UserError('bisect needs git, which is not on the PATH.')
    if (exitCode !== 0) throw new UserError(`git ${words[0]} failed: ${stderr.trim() || 'it was stopped'}`)
    return stdout.replace(/\n$/, '')
  }

  /** What git prints, or undefined if it says no. */
  async ask(...words: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.start(words)
    this.cancel.throwIfAborted()
    return exitCode === 0 ? stdout.replace(/\n$/, '') : undefined
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask('rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`)
  }

  /** Whether the commit is here, or could be fetched. No branch or file changes. */
  async obtain(sha: string): Promise<boolean> {
    if (await this.commitOf(sha)) return true
    await this.ask('fetch', '--no-tags', '--no-recurse-submodules', '--no-write-fetch-head', '--refmap=', 'origin', sha)
    return (await this.commitOf(sha)) !== undefined
  }

  /** The commit of each submodule, by its path. */
  async submodulesAt(commit: string): Promise<Map<string, string>> {
    const entries = (await this.run('ls-tree', '-r', '-d', '-z', '--full-tree', commit)).split('\0')
    const links = entries.filter(entry => entry.startsWith(SUBMODULE_MODE))
    return new Map(links.map(link => [link.slice(link.indexOf('\t') + 1), link.split(/\s/)[2] ?? '']))
  }

  /** The user's clone of a submodule, unless it was never initialised. It may have been moved or removed since. */
  async submodule(path: string, commit: string): Promise<Git | undefined> {
    const paths = await this.ask('config', '-z', '--blob', `${commit}:.gitmodules`, '--get-regexp', '\\.path$')
    const entry = paths?.split('\0').find(line => line.endsWith(`.path\n${path}`))
    const name = entry?.slice('submodule.'.length, -`.path\n${path}`.length)
    const folder = join(this.folder, path)
    const places = [...(name && this.gitDir ? [join(this.gitDir, 'modules', name)] : []), join(folder, '.git')]
    const place = places.find(existsSync)
    const gitDir = place && (await new Git(folder, this.cancel, place).ask('rev-parse', '--absolute-git-dir'))
    return gitDir ? new Git(folder, this.cancel, gitDir) : undefined
  }

  private start(words: string[]): Promise<HelperResult> {
    const { folder, gitDir } = this
    const place = gitDir ? [`--git-dir=${gitDir}`, `--work-tree=${folder}`] : []
    const argv = ['git', ...place, ...SETTINGS.flatMap(setting => ['-c', setting]), ...words]
    const env = { ...(gitDir ? environmentOutsideCheckout() : process.env), GIT_TERMINAL_PROMPT: '0' }
    return runHelper({ argv, cwd: existsSync(folder) ? folder : process.cwd(), env }, LIMIT_MS, this.cancel)
  }
}

/** The repository around the current folder, and the path from its root to that folder. */
export async function openRepository(cancel: AbortSignal): Promise<{ git: Git; subfolder: string }> {
  const here = new Git(process.cwd(), cancel)
  const answer = await here.run('rev-parse', '--show-toplevel', '--absolute-git-dir', '--show-prefix')
  const [root = '', gitDir = '', subfolder = ''] = answer.split('\n')
  return { git: new Git(root, cancel, gitDir), subfolder }
}
