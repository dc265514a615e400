import { entryOf } from '../../../model/collections.ts'
import { LIMITS } from '../../../model/limits.ts'
import { cutLine, detach } from '../../console/lines.ts'
import type { ConsoleFormat, ConsoleReader, Output, OutputEnd, RunningTest } from '../../console/output.ts'
import type { Shortcut } from '../../console/shortcut.ts'
import { PatternReader } from '../patterns/reader.ts'
import type { Tool } from '../tool.ts'
import { goRules, grammar } from './console.ts'
import { PackageRun } from './package-run.ts'
import type { Stamp } from '../../console/stamps.ts'

const EVENT = /^\{(?:"Time":"[^"]*",|"ImportPath":"[^"]*",)?"Action":"([a-z-]+)"/

interface Event {
  Package?: string
  ImportPath?: string
  Test?: string
  Output?: string
}

/** The text of one package, which `-json` interleaves with that of others. */
class PackageStream {
  readonly reader: PatternReader
  private tests: PackageRun | undefined
  private partial = ''

  constructor(tool: Tool, output: Output, buildErrors: Map<string, string[]>) {
    this.reader = new PatternReader(
      tool,
      { ...grammar, rules: run => goRules(run, (this.tests = new PackageRun(run, true)), buildErrors) },
      output
    )
  }

  write(text: string, test: string | undefined, stamp: Stamp): void {
    const lines = (this.partial + text).split('\n')
    const rest = lines.pop() ?? ''
    this.partial = rest.length > LIMITS.lineChars ? cutLine(rest, false) : rest
    if (this.tests && test) this.tests.current = test
    for (const line of lines) this.reader.read(line.trimEnd(), stamp)
  }
}

/** Reads the events of `go test -json` as the text that they carry, and other lines as they are. */
class GoReader implements ConsoleReader {
  private readonly text: PatternReader
  private readonly packages = new Map<string, PackageStream>()
  private readonly buildErrors = new Map<string, string[]>()

  constructor(
    private readonly tool: Tool,
    private readonly output: Output
  ) {
    this.text = new PatternReader(
      tool,
      { ...grammar, rules: run => goRules(run, new PackageRun(run), this.buildErrors) },
      output
    )
  }

  get idle(): boolean {
    return this.text.idle
  }

  read(text: string, stamp: Stamp): boolean {
    const action = text[0] === '{' ? EVENT.exec(text)?.[1] : undefined
    if (action === undefined) return this.text.read(text, stamp)
    if (action !== 'output' && action !== 'build-output') return true
    const event = parse(text)
    if (typeof event?.Output !== 'string') return false
    if (action === 'build-output') this.text.read(event.Output.trimEnd(), stamp)
    else
      entryOf(
        this.packages,
        detach(String(event.Package)),
        () => new PackageStream(this.tool, this.output, this.buildErrors)
      ).write(event.Output, typeof event.Test === 'string' ? event.Test : undefined, stamp)
    return true
  }

  shortcut(): Shortcut | undefined {
    return this.text.shortcut()
  }

  inFlight(): RunningTest[] {
    return [this.text, ...[...this.packages.values()].map(({ reader }) => reader)].flatMap(reader => reader.inFlight())
  }

  close(end: OutputEnd): void {
    this.text.close(end)
    for (const { reader } of this.packages.values()) reader.close(end)
  }
}

/** Undefined for a line that was cut short. */
function parse(text: string): Event | undefined {
  try {
    return JSON.parse(text) as Event
  } catch {
    return undefined
  }
}

export const goConsole = (tool: Tool): ConsoleFormat => ({
  opens: new RegExp(`${grammar.opens.source}|^\\{"(?:Time|ImportPath)":"[^"]*","Action":"`),
  open: output => new GoReader(tool, output)
})
