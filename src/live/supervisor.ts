import { isatty } from 'node:tty'
import { messageOf } from '../text/errors.ts'
import { exitCodeOf } from './processes/start.ts'
import { endProcesses, type Patience } from './processes/end.ts'
import { restoreOpenFileLimit } from './processes/open-files.ts'
import type { ProcessTable } from './processes/table.ts'
import { ProcessTree } from './processes/tree.ts'
import type { Log } from './log.ts'

const CANCELLING: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP']
/** GitHub's runner kills a cancelled step after 10 seconds, and its stacks may take four of them. */
const WHEN_CANCELLED: Patience = { graceMs: 2000, killMs: 2000 }

export interface Limits {
  dumpAfterMs: number
  /** Whether a debugger attaches after `dumpAfterMs`. That can make a healthy test fail, so it must be asked for. */
  attachesEarly?: boolean
  /** Without it, nothing is ever stopped. */
  stallMs?: number
}

/** What all the programs that one live command starts have in common. */
export class Supervisor {
  /** Whether a process would not die. The machine is then unfit, and no more tests are started. */
  stuck = false
  /** How many tests have been idle for the time of a stall. */
  stops = 0
  mayRetry = false
  /** Whether `run` fails unless the output shows a test that passed. */
  needsPass = false
  /** Shell text that `run` starts before the command and before each retry, so that they all start alike. */
  reset: string | undefined
  /** An exit code of the command that none of its failed tests explains. */
  unexplainedCode: number | undefined
  patience: Patience = { graceMs: 3000, killMs: 10_000 }
  /** What to do on a cancellation while the processes are still there. */
  readonly beforeCancelling = new Set<() => Promise<void>>()
  private cancelledBy: NodeJS.Signals | undefined
  private readonly controller = new AbortController()
  private readonly trees = new Set<ProcessTree>()
  private ending: Promise<unknown> | undefined
  private ids = 0

  constructor(
    readonly log: Log,
    readonly limits: Limits,
    private readonly table?: ProcessTable
  ) {}

  get cancel(): AbortSignal {
    return this.controller.signal
  }

  get mayStartTests(): boolean {
    return !this.stuck && !this.cancel.aborted
  }

  /** The exit code of a cancelled command. */
  get cancelCode(): number | undefined {
    return this.cancelledBy && exitCodeOf(this.cancelledBy)
  }

  nextId(): number {
    return ++this.ids
  }

  newTree(): ProcessTree {
    // An earlier command may have left a server running, which a cancellation must end too.
    for (const tree of this.trees) if (tree.scan().length === 0) this.trees.delete(tree)
    const tree = new ProcessTree(this.table)
    this.trees.add(tree)
    return tree
  }

  /** Does work that the command's result must not depend on. A fault in it is reported, and gives undefined. */
  async attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      this.log.aside(`A fault of flake-triage left some work undone: ${messageOf(error)}`)
      return undefined
    }
  }

  /** Resolves once a cancellation has ended every process. At once, if there was none. */
  async cancelled(): Promise<void> {
    await this.ending
  }

  /** Does the work. A signal meanwhile is passed on to the processes, and none of them outlives a sudden exit. */
  async guard<T>(work: () => Promise<T>): Promise<T> {
    const onSignal = (signal: NodeJS.Signals): void => {
      if (this.cancelledBy) return
      this.cancelledBy = signal
      // A terminal sends Ctrl+C to the command too, and a second one would cut its clean-up short.
      const isCtrlC = signal === 'SIGINT' && isatty(0)
      const lastLooks = isCtrlC ? [] : [...this.beforeCancelling].map(look => this.attempt(look))
      const end = (tree: ProcessTree): Promise<unknown> =>
        endProcesses(tree, undefined, [isCtrlC ? 'SIGCONT' : signal], WHEN_CANCELLED)
      this.ending = Promise.all(lastLooks).then(() => Promise.all([...this.trees].map(end)))
      this.controller.abort()
    }
    const onExit = (): void => {
      this.controller.abort()
      for (const tree of this.trees) tree.signal(tree.scan(), 'SIGKILL')
    }
    restoreOpenFileLimit()
    for (const signal of CANCELLING) process.on(signal, onSignal)
    process.on('exit', onExit)
    try {
      return await work()
    } finally {
      await this.cancelled()
      for (const signal of CANCELLING) process.off(signal, onSignal)
      process.off('exit', onExit)
    }
  }
}
