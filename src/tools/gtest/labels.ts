import type { LinesPattern } from '../../output/shortcut.ts'

const pass = (start: string, printed: string): string =>
  String.raw`${start}\[ RUN      \] ([\w./]{1,1000})\n${printed}${start}\[       OK \] \1 \((\d{1,9}) ms\)\n`

/** A case that passes and prints nothing. The groups are its name and its time. */
export const silentPass: LinesPattern = start => pass(start, '')

/** In a ctest entry all that a case prints is GoogleTest's, so any lines may stand between that hold no marker. */
export const passInEntry: LinesPattern = start =>
  pass(start, String.raw`(?:${start}(?!SIGNAL|Aborting)[^\n[]*(?:\[[^ =\n[-][^\n[]*){0,20}\n){0,100}`)

/** `Suite.Case`, without what GoogleTest prints after it. */
export function nameIn(label: string): string {
  const space = label.indexOf(' ')
  return space < 0 ? label : label.slice(0, label[space - 1] === ',' ? space - 1 : space)
}

/** The time in a closing `(12 ms)`. It is read digit by digit, since a large log has millions. */
export function durationIn(label: string): number | undefined {
  let ms = 0
  let at = label.length - 5
  for (let scale = 1, digit; (digit = label.charCodeAt(at) - 48) >= 0 && digit <= 9; scale *= 10, at--)
    ms += digit * scale
  return label[at] === '(' && at < label.length - 5 && label.endsWith(' ms)') ? ms : undefined
}
