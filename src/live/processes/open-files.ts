import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { linuxTable } from './linux.ts'

function limitsOf(pid: number): { soft?: string; hard?: string } {
  try {
    const [, soft, hard] = /^Max open files +(\d+) +(\w+)/m.exec(readFileSync(`/proc/${pid}/limits`, 'utf8')) ?? []
    return { soft, hard }
  } catch {
    return {}
  }
}

/** The process that would have started the command. npx and the shell that it starts are only there for this one. */
function starterPid(): number {
  const parent = linuxTable.read(process.ppid)
  const npx = [parent, parent && linuxTable.read(parent.parentPid)].find(info => info?.argv[0]?.startsWith('npm exec '))
  // After `docker exec`, the parent is outside the container, and its first process has the container's limits.
  return (npx?.parentPid ?? process.ppid) || 1
}

/**
 * Node.js raises its limit on open files as it starts, and programs inherit that. A higher limit hides a leak of
 * descriptors and breaks `select`, so this takes back the limit of the process that started this one.
 */
export function restoreOpenFileLimit(): void {
  if (process.platform !== 'linux') return
  const [current, wanted] = [limitsOf(process.pid), limitsOf(starterPid())]
  // Another hard limit shows that the limits were set on purpose in between.
  if (wanted.soft === current.soft || wanted.hard !== current.hard) return
  const env = { PATH: `${process.env.PATH}:/usr/bin:/bin` }
  spawnSync('prlimit', [`--pid=${process.pid}`, `--nofile=${wanted.soft}:`], { env, stdio: 'ignore', timeout: 10_000 })
}
