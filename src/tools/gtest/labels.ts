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
