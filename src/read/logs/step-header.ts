import { LIMITS } from '../../model/limits.ts'
import { redact } from '../../text/redact.ts'
import type { Invocation } from '../../model/tests.ts'
import { detach } from '../console/lines.ts'

const MAX_LINES = 1000
const SCRIPT_CHARS = 8000
const MAX_VARIABLES = 100
const VARIABLE = /^ {2}([A-Za-z_][\w.-]*):(?: (.*))?$/

const PREPARATION = /^(?:$|#|(?:set|cd|pushd|mkdir|export|source|echo|\.) [^&|;]*$|\$?\w+ ?=\S*$|\$\w+ = )/
const WRAPPING_ACTION = /(?:flake-triage|^\.)\/run(?:@|$)/
/** The line that would name the shell in which `flake-triage run` starts a script. */
export const WRAPPING_SHELL = 'shell: bash -e -o pipefail {0}'
const COMMAND_INPUT = '  command: '
const OTHER_INPUT =
  /^env:$|^ {2}(?:dump-after|stall|retries|reset|excuse-known|config|token|check-run-id|report|working-directory): /

const isClipped = (line: string): boolean => line.length > LIMITS.lineChars - 200 && line.includes(' … ')

/** The group in which the runner repeats a step's script, shell, inputs and variables before the step's output. */
export class StepHeader {
  private lines: string[] = []
  private redactedScript: string[] | undefined

  constructor(public title: string) {}

  /** The runner titles a step by its script's first line. If that only prepares, the first real command says more. */
  end(): void {
    const script = this.lines.slice(0, Math.max(0, this.shellAt)).map(line => line.trim())
    this.title = script.find(line => !PREPARATION.test(line)) ?? this.title
    this.unwrap()
  }

  /** The action that wraps a command is read as the `run:` step that it stands for. */
  private unwrap(): void {
    const start = WRAPPING_ACTION.test(this.title) ? this.lines.findIndex(line => line.startsWith(COMMAND_INPUT)) : -1
    if (start < 0) return
    const after = this.lines.slice(start + 1)
    const length = after.findIndex(line => OTHER_INPUT.test(line))
    const first = this.lines[start]?.slice(COMMAND_INPUT.length) ?? ''
    const script = [first, ...after.slice(0, length < 0 ? undefined : length)].filter(line => line !== '')
    const variables = after.includes('env:') ? after.slice(after.indexOf('env:')) : []
    this.lines = [...script, WRAPPING_SHELL, ...variables]
    this.title += `: ${first}`
  }

  add(line: string): void {
    if (this.lines.length < MAX_LINES) this.lines.push(detach(line))
  }

  /** Only a `run:` step has a shell. A step that uses an action has none. */
  get shell(): string | undefined {
    const line = this.lines[this.shellAt]
    return line && redact(line.slice('shell: '.length))
  }

  /** Undefined unless the log shows all of it. Ask for it only once the header has been read. */
  get script(): string[] | undefined {
    const lines = this.lines.slice(0, Math.max(0, this.shellAt))
    return lines.length > 0 && !lines.some(isClipped)
      ? (this.redactedScript ??= redact(lines.join('\n')).split('\n'))
      : undefined
  }

  /** The script and the variables as they were printed. It is only searched, never kept. */
  get command(): string {
    return this.lines.join('\n')
  }

  /** The script and variables, as far as they are whole. */
  invocation(): Invocation {
    const script = this.script?.join('\n')
    return { script: script && script.length <= SCRIPT_CHARS ? script : undefined, stepVariables: this.variables() }
  }

  private get shellAt(): number {
    return this.lines.findLastIndex(line => line.startsWith('shell: '))
  }

  private variables(): string[] | undefined {
    const start = this.lines.indexOf('env:', Math.max(0, this.shellAt))
    const lines = start < 0 ? [] : this.lines.slice(start + 1)
    const variables = lines.flatMap((line, at) => {
      const [, name, value = ''] = VARIABLE.exec(line) ?? []
      const next = lines[at + 1]
      const continues = next !== undefined && !VARIABLE.test(next)
      return name && !continues && !isClipped(line) ? [redact(`${name}=${value}`)] : []
    })
    return variables.length > 0 && variables.length <= MAX_VARIABLES ? variables : undefined
  }
}
