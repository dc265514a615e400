import { execFileSync, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, constants, existsSync, mkdtempSync, openSync, readlinkSync, rmSync } from 'node:fs'
import { Socket } from 'node:net'
import { constants as system, tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import spawn from 'cross-spawn'
import { messageOf, UserError } from '../../text/errors.ts'
import type { Program } from '../../read/tools/launch.ts'
import { TREE_VARIABLE, type ProcessTree } from './tree.ts'

const START_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such program or folder',
  EACCES: 'it is not executable',
  E2BIG: 'its arguments are too long'
}

export interface Started {
  child: ChildProcess
  /** Standard output, and then standard error unless they share a pipe. */
  outputs: Readable[]
  /** As a shell gives it: 128 and the number of a signal. */
  exitCode: Promise<number>
}

export const exitCodeOf = (signal: NodeJS.Signals): number => 128 + system.signals[signal]

/**
 * Node.js gives a child sockets in place of pipes, and on Linux `echo >/dev/stderr` fails on a socket. So real pipes
 * are made where that can be done, and otherwise none.
 */
function makePipes(names: string[]): { read: number; write: number }[] {
  if (process.platform !== 'linux') return []
  let folder: string | undefined
  try {
    folder = mkdtempSync(join(tmpdir(), 'flake-triage-'))
    const env = { PATH: `${process.env.PATH}:/usr/bin:/bin` }
    execFileSync('mkfifo', names, { cwd: folder, env, stdio: 'ignore', timeout: 10_000 })
    return names.map(name => ({
      read: openSync(`${folder}/${name}`, constants.O_RDONLY | constants.O_NONBLOCK),
      write: openSync(`${folder}/${name}`, constants.O_WRONLY)
    }))
  } catch {
    return []
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true })
  }
}

export interface StartOptions {
  stdin: 'inherit' | 'ignore'
  /** Whether both outputs go to one pipe, which keeps their order. */
  merged: boolean
}

/** Starts a program as the root of a tree. One that cannot start is a UserError. */
export async function start(program: Program, tree: ProcessTree, { stdin, merged }: StartOptions): Promise<Started> {
  const [file = '', ...args] = program.argv
  const pipes = makePipes(merged ? ['out'] : ['out', 'err'])
  const env = { ...program.env, [TREE_VARIABLE]: [process.env[TREE_VARIABLE], tree.id].filter(Boolean).join(',') }
  try {
    if (pipes[0] && existsSync('/proc/self')) tree.outputPipe = readlinkSync(`/proc/self/fd/${pipes[0].read}`)
    const stdio = [stdin, pipes[0]?.write ?? 'pipe', pipes.at(-1)?.write ?? 'pipe'] as const
    const child = spawn(file, args, { cwd: program.cwd, env, stdio: [...stdio] })
    tree.setRoot(child.pid)
    const exitCode = new Promise<number>(resolve => {
      child.once('exit', (code, signal) => resolve(signal ? exitCodeOf(signal) : (code ?? 1)))
      // On Windows, a missing program shows only after the start.
      child.once('error', () => resolve(127))
    }).finally(() => tree.setRoot(undefined))
    await once(child, 'spawn')
    const outputs: Readable[] = pipes.map(({ read }) => new Socket({ fd: read, readable: true, writable: false }))
    return { child, exitCode, outputs: outputs.concat(child.stdout ?? [], child.stderr ?? []) }
  } catch (error) {
    for (const { read } of pipes) closeSync(read)
    const cause = START_ERRORS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)
    throw new UserError(`${file} could not be started: ${cause}.`)
  } finally {
    for (const { write } of pipes) closeSync(write)
  }
}
