import spawn from 'cross-spawn'
import type { Program } from '../../read/tools/launch.ts'
import { sendSignal } from './table.ts'

const MOST_CHARS = 2 ** 27
/** How long a helper has to act on SIGTERM. A debugger that is killed at once may leave its process suspended. */
const GRACE_MS = 1000

export interface HelperResult {
  ending: 'ended' | 'missing' | 'timed-out' | 'cancelled'
  /** Only of a helper that ended by itself. */
  exitCode?: number
  stdout: string
  stderr: string
}

/** Runs a program for its output, within a time limit. Once killed, it is not waited for: a wedged driver may hold it. */
export function runHelper(program: Program, limitMs: number, cancel: AbortSignal): Promise<HelperResult> {
  const [file = '', ...args] = program.argv
  const printed = { stdout: '', stderr: '' }
  if (cancel.aborted) return Promise.resolve({ ending: 'cancelled', ...printed })
  // With a process group of its own, a helper that is a script can be ended whole.
  const detached = process.platform !== 'win32'
  const child = spawn(file, args, { cwd: program.cwd, env: program.env, detached, stdio: ['ignore', 'pipe', 'pipe'] })
  return new Promise(resolve => {
    let isLate = false
    const signal = (name: NodeJS.Signals): void =>
      void (child.pid && sendSignal(detached ? -child.pid : child.pid, name))
    const finish = (ending: HelperResult['ending']): void => {
      clearTimeout(timer)
      cancel.removeEventListener('abort', giveUp)
      resolve({ ending, exitCode: ending === 'ended' ? (child.exitCode ?? undefined) : undefined, ...printed })
    }
    const kill = (): void => {
      signal('SIGKILL')
      child.stdout?.destroy()
      child.stderr?.destroy()
      child.unref()
      finish(cancel.aborted ? 'cancelled' : 'timed-out')
    }
    const giveUp = (): void => {
      if (isLate) return
      isLate = true
      signal('SIGTERM')
      clearTimeout(timer)
      timer = setTimeout(kill, GRACE_MS)
    }
    let timer = setTimeout(giveUp, limitMs)
    cancel.addEventListener('abort', giveUp)
    for (const name of ['stdout', 'stderr'] as const)
      child[name]?.setEncoding('utf8').on('data', (text: string) => {
        if (printed[name].length > MOST_CHARS) giveUp()
        else printed[name] += text
      })
    child.once('error', () => finish('missing'))
    child.once('close', () => (isLate ? kill() : finish('ended')))
  })
}
