import spawn from 'cross-spawn'
import type { Program } from '../../tools/launch.ts'
import { sendSignal } from './table.ts'

const MOST_CHARS = 2 ** 27

export interface HelperResult {
  ending: 'ended' | 'missing' | 'timed-out'
  stdout: string
  stderr: string
}

/** Runs a program for its output, within a time limit. It is not waited for after that: a wedged driver may hold it. */
export function runHelper(program: Program, limitMs: number, cancel: AbortSignal): Promise<HelperResult> {
  const [file = '', ...args] = program.argv
  const printed = { stdout: '', stderr: '' }
  if (cancel.aborted) return Promise.resolve({ ending: 'timed-out', ...printed })
  // With a process group of its own, a helper that is a script can be ended whole.
  const detached = process.platform !== 'win32'
  const child = spawn(file, args, { cwd: program.cwd, env: program.env, detached, stdio: ['ignore', 'pipe', 'pipe'] })
  return new Promise(resolve => {
    const finish = (ending: HelperResult['ending']): void => {
      clearTimeout(timer)
      cancel.removeEventListener('abort', giveUp)
      resolve({ ending, ...printed })
    }
    const giveUp = (): void => {
      if (child.pid) sendSignal(detached ? -child.pid : child.pid, 'SIGKILL')
      child.stdout?.destroy()
      child.stderr?.destroy()
      child.unref()
      finish('timed-out')
    }
    const timer = setTimeout(giveUp, limitMs)
    cancel.addEventListener('abort', giveUp)
    for (const name of ['stdout', 'stderr'] as const)
      child[name]?.setEncoding('utf8').on('data', (text: string) => {
        if ((printed[name] += text).length > MOST_CHARS) giveUp()
      })
    child.once('error', () => finish('missing'))
    child.once('close', () => finish('ended'))
  })
}
