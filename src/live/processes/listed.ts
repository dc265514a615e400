import { spawnSync } from 'node:child_process'
import { sendSignal, type ProcessInfo, type ProcessTable } from './table.ts'

/** Process tables of systems without /proc, where a program must list the processes. */

const LIMIT_MS = 20_000

function outputOf(program: string, ...args: string[]): string {
  const env = { ...process.env, LC_ALL: 'C' }
  const limits = { timeout: LIMIT_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 } as const
  return spawnSync(program, args, { ...limits, env, encoding: 'utf8', windowsHide: true }).stdout ?? ''
}

function tableOf(list: () => ProcessInfo[], signal: ProcessTable['signal']): ProcessTable {
  let latest = new Map<number, ProcessInfo>()
  return {
    isCheap: false,
    signal,
    pids() {
      latest = new Map(list().map(info => [info.pid, info]))
      return [...latest.keys()]
    },
    read: pid => latest.get(pid)
  }
}

/** Reads `ps -o pid,ppid,state,time,lstart,args`. It does not show where an argument with a space ends. */
export const readPs = (text: string): ProcessInfo[] =>
  text.split('\n').flatMap(line => {
    const [pid, parentPid, state = 'Z', time = '', ...rest] = line.trim().split(/\s+/)
    if (state.startsWith('Z')) return []
    return {
      pid: Number(pid),
      parentPid: Number(parentPid),
      startedAt: Date.parse(rest.slice(0, 5).join(' ')),
      argv: rest.slice(5),
      cpuMs: time.split(/[-:]/).reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000,
      isRunning: state.startsWith('R')
    }
  })

export const psTable = tableOf(
  () =>
    readPs(outputOf('ps', '-axww', ...['pid', 'ppid', 'state', 'time', 'lstart', 'args'].map(name => `-o${name}=`))),
  sendSignal
)

/** Prints a line for each process. Both of its times are in units of 100 ns. */
const WINDOWS_QUERY =
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ($_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc(), ($_.UserModeTime + $_.KernelModeTime), $_.CommandLine) -join ' ' }"

export const readWindowsProcesses = (text: string): ProcessInfo[] =>
  [...text.matchAll(/^(\d+) (\d+) (\d+) (\d+) ?(.*)/gm)].map(([, pid, parentPid, created, cpu, command = '']) => ({
    pid: Number(pid),
    parentPid: Number(parentPid),
    startedAt: Number(created),
    argv: (command.match(/(?:"[^"]*"|[^\s"])+/g) ?? []).map(word => word.replaceAll('"', '')),
    cpuMs: Number(cpu) / 10_000
  }))

/** Windows has no signals: Node.js ends the process at once, whichever is named. */
export const windowsTable = tableOf(
  () => readWindowsProcesses(outputOf('powershell.exe', '-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY)),
  (pid, signal) => void (signal !== 'SIGCONT' && sendSignal(pid, 'SIGKILL'))
)
