import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import { constants } from 'node:os'
import { sendSignal, type ProcessTable, type Traffic } from './table.ts'

/** /proc counts processor time in hundredths of a second on every architecture in use. */
const TICK_MS = 10
const MOST_THREADS = 500

/** Undefined if the process has ended, or belongs to another user. */
function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

const textOf = (path: string): string => ifPresent(() => readFileSync(`/proc/${path}`, 'utf8')) ?? ''
const linkOf = (path: string): string | undefined => ifPresent(() => readlinkSync(`/proc/${path}`))
const namesIn = (path: string): string[] => ifPresent(() => readdirSync(`/proc/${path}`)) ?? []
const wordsOf = (path: string): string[] => textOf(path).split('\0').slice(0, -1)

/** A program that captures its own output points it at a deleted file, and keeps the real one among these. */
const SPARE_DESCRIPTORS = [3, 4, 5, 6, 7, 8, 9]
const OWNER_WRITES = 0o200

function trafficOf(pid: number): Traffic | undefined {
  const [, read, written] = /^rchar: (\d+)\nwchar: (\d+)/.exec(textOf(`${pid}/io`)) ?? []
  if (!written) return undefined
  const opened = (descriptor: number): { link: string; fileBytes?: number; isCapture?: boolean } => {
    const stats = ifPresent(() => statSync(`/proc/${pid}/fd/${descriptor}`))
    const link = stats?.isCharacterDevice() ? '' : (linkOf(`${pid}/fd/${descriptor}`) ?? '')
    return stats?.isFile() ? { link, fileBytes: stats.size, isCapture: stats.nlink === 0 } : { link }
  }
  const stdout = opened(1)
  const isWritable = (descriptor: number): boolean =>
    ((ifPresent(() => lstatSync(`/proc/${pid}/fd/${descriptor}`).mode) ?? 0) & OWNER_WRITES) !== 0
  // Standard error is kept there too, after standard output, and may lead somewhere else.
  const spares = stdout.isCapture ? SPARE_DESCRIPTORS.filter(isWritable).map(opened) : []
  const { link: output, fileBytes = 0 } = spares.find(({ link, isCapture }) => link && !isCapture) ?? stdout
  return {
    bytesRead: Number(read),
    bytesWritten: Number(written),
    bytesInFile: fileBytes,
    input: linkOf(`${pid}/fd/0`) ?? 'none',
    output
  }
}

function isInMask(name: string, pid: number, signal: NodeJS.Signals): boolean {
  const mask = new RegExp(String.raw`^${name}:\s*(\w+)`, 'm').exec(textOf(`${pid}/status`))?.[1] ?? '0'
  return ((BigInt(`0x${mask}`) >> BigInt(constants.signals[signal] - 1)) & 1n) === 1n
}

/** The port and the inode of a socket that listens on 127.0.0.1. */
const LISTENING = /^ *\d+: 0100007F:(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm

function portsOf(pid: number): number[] {
  const opened = new Set(namesIn(`${pid}/fd`).map(descriptor => linkOf(`${pid}/fd/${descriptor}`)))
  // The sockets are those of this process's network, since that is where it would connect.
  return [...textOf('self/net/tcp').matchAll(LISTENING)].flatMap(([, port = '', inode]) =>
    opened.has(`socket:[${inode}]`) ? parseInt(port, 16) : []
  )
}

export const linuxTable: ProcessTable = {
  isCheap: true,
  signal: sendSignal,
  trafficOf,

  pids: () => readdirSync('/proc').map(Number).filter(Number.isInteger),

  read(pid) {
    const stat = textOf(`${pid}/stat`)
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    /** By its number in proc(5). */
    const field = (number: number): number => Number(fields[number - 3])
    // The main thread may be a zombie while another is stuck in a driver.
    if (!stat || (/[ZX]/.test(fields[0] ?? '') && field(20) <= 1)) return undefined
    return {
      pid,
      parentPid: field(4),
      startedAt: field(22),
      argv: wordsOf(`${pid}/cmdline`),
      cpuMs: (field(14) + field(15)) * TICK_MS,
      isRunning: fields[0] === 'R'
    }
  },

  originOf(pid) {
    const [argv, settings] = [wordsOf(`${pid}/cmdline`), wordsOf(`${pid}/environ`)]
    // These are read last: if they are still there, the process had not ended while the others were read.
    const [cwd, executable] = [linkOf(`${pid}/cwd`), linkOf(`${pid}/exe`)]
    if (!cwd || !executable || argv.length === 0) return undefined
    const env = Object.fromEntries(settings.map(setting => setting.split(/=(.*)/s, 2) as [string, string]))
    return { program: { argv, cwd, env }, executable }
  },

  librariesOf: pid => textOf(`${pid}/maps`),

  portsOf,
  handles: (pid, signal) => isInMask('SigCgt', pid, signal),
  ignores: (pid, signal) => isInMask('SigIgn', pid, signal),
  threadNamesOf: pid =>
    namesIn(`${pid}/task`)
      .slice(0, MOST_THREADS)
      .map(thread => textOf(`${pid}/task/${thread}/comm`).trimEnd()),

  threadsOf: pid =>
    namesIn(`${pid}/task`)
      .slice(0, MOST_THREADS)
      .map(thread => {
        const folder = `${pid}/task/${thread}`
        const state = /^State:\s*(.*)/m.exec(textOf(`${folder}/status`))?.[1] ?? 'unknown'
        // Only root may read a kernel stack. Anyone may read the function that a thread sleeps in.
        const kernel = textOf(`${folder}/stack`).match(/(?<=\] )[\w.]+/g) ?? [textOf(`${folder}/wchan`)]
        // The whole of it matters only for a thread that is stuck in a driver.
        const shown = kernel.slice(0, state.startsWith('D') ? undefined : state.startsWith('R') ? 0 : 1)
        return [...shown.filter(name => name !== '' && name !== '0').map(name => `${name} (Linux)`), `state ${state}`]
      })
}
