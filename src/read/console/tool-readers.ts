import { entryOf } from '../../model/collections.ts'
import type { ConsoleFormat, ConsoleFormats, ConsoleReader, OutputEnd, RunningTest } from './console-format.ts'
import { splitLabel, withoutLabel } from './labels.ts'
import { detach } from './lines.ts'
import type { Shortcut } from './shortcut.ts'
import type { Tail } from './tail.ts'
import type { Stamp } from './stamps.ts'

/** Further tasks in one output share the readers of the unlabelled lines. */
const MAX_TASKS = 500

/** The readers that the lines of one task have opened, the newest first. */
interface Task<Output> {
  name: string
  readers: ConsoleReader<Output>[]
  formats: ConsoleFormat<Output>[]
}

const newTask = <Output>(name: string): Task<Output> => ({ name, readers: [], formats: [] })
const isIdle = <Output>({ readers }: Task<Output>): boolean => readers.every(reader => reader.idle)

/**
 * Opens a reader for each tool that shows itself in some output, and offers each line to the open readers. Tasks that
 * run side by side put a label before each line, and each task gets readers of its own.
 */
export class ToolReaders<Output extends { formats: ConsoleFormats<Output>; tail: Tail }> {
  private readonly unlabelled = newTask<Output>('')
  private readonly tasks = new Map<string, Task<Output>>()
  /** What looks like a label but is part of a tool's own lines. */
  private readonly falseLabels = new Set<string>()
  private current = this.unlabelled

  constructor(private readonly output: Output) {}

  /** The name of the task whose line is being read; empty if it has none. */
  get task(): string {
    return this.current.name
  }

  /** Whether no reader needs lines other than those that open a tool. */
  get idle(): boolean {
    return isIdle(this.unlabelled) && (this.tasks.size === 0 || [...this.tasks.values()].every(isIdle))
  }

  /** Picks the task that a line belongs to, and returns the line without its label. */
  select(line: string, task: string): string {
    this.current = task === '' ? this.unlabelled : this.taskNamed(task)
    const labelled = this.tasks.size > 0 ? splitLabel(line) : undefined
    const known = labelled && this.tasks.get(labelled.label)
    if (!known) return line
    this.current = known
    return labelled.text
  }

  /**
   * Ordinary output can look like a label, so it is taken for one only once a tool's first line follows it. For such a
   * line, this starts the task and returns the line without its label.
   */
  selectNewTask(line: string): string | undefined {
    const labelled = splitLabel(line)
    const { opensAny } = this.output.formats
    if (!labelled || !opensAny.test(labelled.text) || opensAny.test(line)) return undefined
    if (this.falseLabels.has(labelled.label) || this.tasks.size >= MAX_TASKS) return undefined
    this.current = this.taskNamed(labelled.label)
    // A reader may look back at what its tool printed before the line that opened it.
    this.output.tail.rewrite(text => (splitLabel(text)?.label === labelled.label ? withoutLabel(text) : text))
    return labelled.text
  }

  /** The shortcut of the reader that gets the first look at each line. */
  shortcut(): Shortcut | undefined {
    return this.tasks.size === 0 ? this.unlabelled.readers[0]?.shortcut?.() : undefined
  }

  /** Returns true if a reader claimed the line. */
  read(text: string, stamp: Stamp): boolean {
    const { readers, formats } = this.current
    const { opensAny, tools } = this.output.formats
    let opens: boolean | undefined
    for (const reader of readers)
      if ((!reader.idle || (opens ??= opensAny.test(text))) && reader.read(text, stamp)) return true
    if (!(opens ?? opensAny.test(text))) return false
    for (const format of tools) {
      if (formats.includes(format) || !format.opens.test(text)) continue
      const reader = format.open(this.output)
      formats.push(format)
      readers.unshift(reader)
      const label = splitLabel(text)?.label
      if (label) this.falseLabels.add(detach(label))
      if (reader.read(text, stamp)) return true
    }
    return false
  }

  inFlight(): RunningTest<Output>[] {
    const readers = [this.unlabelled, ...this.tasks.values()].flatMap(task => task.readers)
    return readers.flatMap(reader => reader.inFlight?.() ?? [])
  }

  close(end: OutputEnd): void {
    for (const task of [...this.tasks.values(), this.unlabelled]) {
      this.current = task
      for (const reader of task.readers) reader.close(end)
    }
  }

  private taskNamed(name: string): Task<Output> {
    const known = this.tasks.get(name)
    if (known || this.tasks.size >= MAX_TASKS) return known ?? this.unlabelled
    const keptName = detach(name)
    return entryOf(this.tasks, keptName, () => newTask(keptName))
  }
}
