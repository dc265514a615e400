import { randomUUID } from 'node:crypto'
import { linuxTable } from './linux.ts'
import { psTable, windowsTable } from './listed.ts'
import type { Origin, ProcessInfo, ProcessTable } from './table.ts'

/** A variable that every process of a command inherits, so that one whose parent has gone is still known. */
export const TREE_VARIABLE = 'FLAKE_TRIAGE_TREE'
const MOST_ENDED = 2000

const TABLES: Partial<Record<NodeJS.Platform, ProcessTable>> = { linux: linuxTable, win32: windowsTable }

/** A process of the command. It stays known after its end, so that a crashed program can be started again. */
export interface Member extends ProcessInfo {
  parent?: Member
  origin?: Origin
  seenAt: number
  endedAt?: number
}

export const isWithin = (member: Member | undefined, ancestor: Member): boolean =>
  member !== undefined && (member === ancestor || isWithin(member.parent, ancestor))

/** The processes of one command. No other process is ever signalled or looked into by a debugger. */
export class ProcessTree {
  readonly id = randomUUID()
  root: Member | undefined
  /** The system's name for the pipe from which the command's standard output is read. */
  outputPipe: string | undefined
  private readonly living = new Map<number, Member>()
  private ended: Member[] = []
  private readonly strangers: Set<number>
  /** This process and its ancestors, which are given the processes whose parent has gone. */
  private readonly adopters = new Set([1])
  private rootPid: number | undefined

  /** Make it before the command starts. */
  constructor(readonly table: ProcessTable = TABLES[process.platform] ?? psTable) {
    this.strangers = new Set(table.isCheap ? table.pids() : [])
    for (let pid = process.pid; pid > 1; pid = table.read(pid)?.parentPid ?? 0) this.adopters.add(pid)
  }

  /** Give undefined once the command has ended, as its id may then be given to another process. */
  setRoot(pid: number | undefined): void {
    this.rootPid = pid
  }

  /** The processes that lived at the last scan, parents first. */
  get alive(): Member[] {
    return [...this.living.values()]
  }

  /** Every process seen so far, in the order that they were seen. */
  get history(): Member[] {
    return [...this.ended, ...this.living.values()].sort((a, b) => a.seenAt - b.seenAt)
  }

  /** Takes a new look, and returns the living processes, parents first. */
  scan(): Member[] {
    const { table, living, strangers } = this
    const pids = new Set(table.pids())
    for (const member of living.values()) this.update(member, table.read(member.pid))
    for (const pid of strangers) if (!pids.has(pid) || !table.isCheap) strangers.delete(pid)
    const fresh = [...pids].flatMap(pid => (living.has(pid) || strangers.has(pid) ? [] : (table.read(pid) ?? [])))
    for (const info of fresh.sort((a, b) => a.startedAt - b.startedAt || a.pid - b.pid)) this.place(info)
    return this.alive
  }

  /** Signals those that are still the same process. */
  signal(members: Member[], signal: NodeJS.Signals): void {
    for (const { pid, startedAt } of members)
      if (this.table.read(pid)?.startedAt === startedAt) this.table.signal(pid, signal)
  }

  private place(info: ProcessInfo): void {
    const parent = this.living.get(info.parentPid)
    if (info.pid === this.rootPid) this.root = this.add(info, undefined)
    // Windows keeps the id of a parent that has ended, and may give that id to a younger process.
    else if (parent && parent.startedAt <= info.startedAt) this.add(info, parent)
    else if (this.adopters.has(info.parentPid)) this.placeOrphan(info)
    else if (this.strangers.has(info.parentPid) && info.argv.length > 0) this.strangers.add(info.pid)
  }

  private placeOrphan(info: ProcessInfo): void {
    const variables = this.table.originOf?.(info.pid)?.program.env ?? {}
    if (variables[TREE_VARIABLE]?.includes(this.id)) this.add(info, this.root)
    // A process shows no variables while it starts another program, so it is looked at again on the next scan.
    else if (Object.keys(variables).length > 0 && this.strangers.has(info.parentPid)) this.strangers.add(info.pid)
  }

  private add(info: ProcessInfo, parent: Member | undefined): Member {
    const member = { ...info, parent, origin: this.table.originOf?.(info.pid), seenAt: performance.now() }
    this.living.set(info.pid, member)
    return member
  }

  private update(member: Member, info: ProcessInfo | undefined): void {
    if (info?.startedAt !== member.startedAt) return this.bury(member)
    // A process has its parent's arguments until it starts its own program, and for a moment then no variables.
    const { argv = [], env = {} } = member.origin?.program ?? {}
    if (info.argv.join('\0') !== argv.join('\0') || Object.keys(env).length === 0)
      member.origin = this.table.originOf?.(info.pid) ?? member.origin
    Object.assign(member, info, { argv: info.argv.length > 0 ? info.argv : member.argv })
  }

  private bury(member: Member): void {
    member.endedAt = performance.now()
    this.living.delete(member.pid)
    if (this.ended.push(member) < MOST_ENDED) return
    const lifeOf = ({ seenAt, endedAt = 0 }: Member): number => endedAt - seenAt
    this.ended = this.ended.sort((a, b) => lifeOf(b) - lifeOf(a)).slice(0, MOST_ENDED / 2)
  }
}
