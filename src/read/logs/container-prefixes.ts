import type { LabelledLine } from '../console/labels.ts'
import { detach } from '../console/lines.ts'

const BUILD_STAGE = /^(#\d{1,4}) \d{1,6}\.\d{1,3}(?: |$)/
const SERVICE = /^([\w.-]+) +\|(?: |$)/
const NUMBERED_SERVICE = /[a-z][-_]\d{1,3}$/i
/** After a failure, BuildKit prints the stage's last lines again under such a heading. */
const REPEAT_HEADING = /^ > \[.{0,100}\] \S/
const MAX_HEADING_LINES = 30
const ATTACHING = /^Attaching to (.*)/

/** Takes off what `docker build` and `docker compose` put before each line of a container. */
export class ContainerPrefixes {
  private readonly attached = new Set<string>()
  private sawStage = false
  private headingLines = 0
  /** Whether the lines to come repeat those of a stage. */
  inRepeat = false

  /** Undefined for a line with no such prefix, and null for one that only repeats an earlier line. */
  split(line: string): LabelledLine | undefined | null {
    if (this.inRepeat) return this.readRepeat(line)
    const stage = line[0] === '#' ? BUILD_STAGE.exec(line) : null
    if (stage) this.sawStage = true
    const service = stage || !line.includes('|') ? null : SERVICE.exec(line)
    const isService = service && (NUMBERED_SERVICE.test(service[1] ?? '') || this.attached.has(service[1] ?? ''))
    const match = isService ? service : stage
    if (match) return { label: match[1] ?? '', text: line.slice(match[0].length) }
    if (line[0] === 'A' && this.attached.size < 1000)
      for (const name of ATTACHING.exec(line)?.[1]?.split(', ') ?? []) this.attached.add(detach(name))
    this.inRepeat = line[1] === '>' && REPEAT_HEADING.test(line)
    this.headingLines = 0
    return undefined
  }

  private readRepeat(line: string): LabelledLine | undefined | null {
    const prefix = /^(?:#\d{1,4} )?\d{1,6}\.\d{1,3}(?: |$)/.exec(line)
    // The heading holds the stage's command, which may take several lines.
    this.inRepeat = line !== '------' && (prefix !== null || ++this.headingLines < MAX_HEADING_LINES)
    if (!prefix) return undefined
    return this.sawStage ? null : { label: '', text: line.slice(prefix[0].length) }
  }
}
