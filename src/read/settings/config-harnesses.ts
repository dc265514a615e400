import type * as v from 'valibot'
import { CONFIGURED, HARNESS_LINES, type HarnessPatterns } from '../../model/config.ts'
import { hasGroup, linePattern, refuse } from './config-checks.ts'
import type { HARNESS } from './config-schema.ts'

type WrittenHarness = v.InferOutput<typeof HARNESS>

interface Line {
  /** Its key in the file. */
  where: string
  harness: WrittenHarness
  kind: (typeof HARNESS_LINES)[number]
  pattern: RegExp
  example: string
}

const linesOf = (harness: WrittenHarness, index: number): Line[] =>
  HARNESS_LINES.flatMap(kind => {
    const [where, written] = [`harnesses.${index}.${kind}`, harness[kind]]
    return written ? [{ where, harness, kind, pattern: linePattern(where, written), example: written.example }] : []
  })

function checkName({ where, harness, kind, pattern, example }: Line): void {
  if (!hasGroup(pattern)) {
    if (kind === 'start' || !harness.start) refuse(`${where}.pattern needs a group in parentheses for the test's name`)
  } else if (!pattern.exec(example)?.[1]?.trim()) refuse(`${where}.pattern finds no name in its example`)
}

function checkCounts({ where, pattern, example }: Line): void {
  for (const [group, digits = '0'] of Object.entries<string | undefined>(pattern.exec(example)?.groups ?? {})) {
    if (group !== 'total' && group !== 'failed')
      refuse(`${where}.pattern has a group ${group}, which is neither total nor failed`)
    if (!/^\d+$/.test(digits)) refuse(`${where}.pattern finds no number for ${group} in its example`)
  }
}

/** A test's result may stand on the line of its start, so only a start's pattern may match the example of a result. */
function checkIsDistinct(line: Line, all: Line[]): void {
  const isResultOfStart = ({ kind, harness }: Line): boolean =>
    kind === 'start' && harness === line.harness && line.kind !== 'end'
  const rival = all.find(other => other !== line && other.pattern.test(line.example) && !isResultOfStart(other))
  if (rival) refuse(`${rival.where}.pattern also matches the example of ${line.where}`)
}

/** Compiles the patterns of the config's `harnesses`, and checks each against the examples. */
export function readHarnesses(written: WrittenHarness[]): HarnessPatterns[] {
  const lines = written.flatMap(linesOf)
  for (const line of lines) {
    if (line.kind === 'end') checkCounts(line)
    else checkName(line)
    checkIsDistinct(line, lines)
  }
  return written.map((harness, index) => {
    if (written.slice(0, index).some(({ name }) => name === harness.name))
      refuse(`harnesses.${index}.name is that of an earlier harness`)
    const patterns = lines.filter(line => line.harness === harness).map(({ kind, pattern }) => [kind, pattern])
    return { name: CONFIGURED + harness.name, ...Object.fromEntries(patterns) } as HarnessPatterns
  })
}
