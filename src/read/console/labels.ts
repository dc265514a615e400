const LOG_LEVEL =
  /INFO|WARN|WARNING|ERROR|DEBUG|TRACE|FATAL|SEVERE|FAIL|FAILED|PASS|OK|info|warn|error|debug|notice|command|Pipeline|gw\d+/

/** What task runners and build wrappers put before each line of a task. The group is the task's name. */
const LABEL = new RegExp(
  '^(?:' +
    [
      // `[MIOpen] `, `[web]: `, `    [junit] `, and `[CI/build]   | `
      String.raw` {0,12}\[(?!(?:${LOG_LEVEL.source})\]|\d+[/:%.])([\w@][\w@ ./:+-]{0,60})\]:?(?: {1,4}\|)?`,
      // `web:test: `, `packages/web test: ` and `@shop/web: `
      String.raw`([\w@][\w@/-]{0,60}:[a-z][\w:-]{0,30}(?<!:)|[\w-]{1,30}/[\w/-]{1,60} [a-z][\w:-]{0,30}(?<!:)|@[\w-]{1,30}/[\w.-]{1,60}):`,
      // The time that a logger puts before each line of a program that it runs.
      String.raw`\d{4}[/-]\d\d[/-]\d\d \d\d:\d\d:\d\d(?:[.,]\d{1,6})?`
    ].join('|') +
    ')(?: |$)'
)

/** A label starts with a bracket, ends in a colon, or is a date and a time. */
const mayHaveLabel = (line: string): boolean =>
  line.trimStart()[0] === '[' || line.includes(': ') || line.endsWith(':') || line[13] === ':'

export interface LabelledLine {
  label: string
  text: string
}

/** Splits off what may be a task's label. Ordinary output can look the same, so the caller must judge. */
export function splitLabel(line: string): LabelledLine | undefined {
  const match = mayHaveLabel(line) ? LABEL.exec(line) : null
  return match ? { label: match[1] ?? match[2] ?? '#time', text: line.slice(match[0].length) } : undefined
}

export const withoutLabel = (line: string): string => splitLabel(line)?.text ?? line
