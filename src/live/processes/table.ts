import type { Program } from '../../read/tools/launch.ts'

export interface ProcessInfo {
  pid: number
  parentPid: number
  /** In the system's own unit. With the id, it tells a process from a later one that is given the same id. */
  startedAt: number
  argv: string[]
  cpuMs: number
  /** Whether it was using a processor, or waiting for one. */
  isRunning?: boolean
}

/** How a process was started. */
export interface Origin {
  program: Program
  executable: string
}

/** What a process has read and written so far, to any file, and where its standard streams lead. */
export interface Traffic {
  bytesRead: number
  bytesWritten: number
  /** The size of its standard output, if that is a file. */
  bytesInFile: number
  /** As the system names them, such as `pipe:[4711]`. */
  input: string
  output: string
}

/** All that differs between operating systems. */
export interface ProcessTable {
  /** Whether a look at the table is cheap enough to take many times a second. */
  isCheap: boolean
  /** Takes a new look at the table. */
  pids(): number[]
  /** Undefined for a process that has ended. */
  read(pid: number): ProcessInfo | undefined
  signal(pid: number, signal: NodeJS.Signals): void
  originOf?(pid: number): Origin | undefined
  trafficOf?(pid: number): Traffic | undefined
  /** Text that holds the paths of the libraries that it has loaded. */
  librariesOf?(pid: number): string
  /** The ports of the loopback interface on which it listens. */
  portsOf?(pid: number): number[]
  threadNamesOf?(pid: number): string[]
  handles?(pid: number, signal: NodeJS.Signals): boolean
  ignores?(pid: number, signal: NodeJS.Signals): boolean
  /** What the system itself tells of each thread, innermost first, for when no debugger answers. */
  threadsOf?(pid: number): string[][]
}

/** A process may end at any moment, so a signal that finds none is no error. */
export function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal)
  } catch {
    // The caller sees whether the process has ended.
  }
}
