/** A JSON document that is only a number, a string or a word. */
const SCALAR = /^\s*(?:null|true|false|-?\d[\d.eE+-]*|".*")\s*$/

/** The position of the quote that closes the string which opens at `start`, or -1. */
function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '"') return at
    if (text[at] === '\\') at++
  }
  return -1
}

/**
 * Whether text is made of objects and lists that all close, with nothing between them. This is laxer than `JSON.parse`,
 * since settings files have comments and trailing commas, and it builds nothing, since coverage files are large.
 */
export function isWholeJson(text: string): boolean {
  let [depth, opened] = [0, false]
  for (let at = 0; at < text.length; at++) {
    const char = text[at] ?? ''
    if (char === '{' || char === '[') {
      depth++
      opened = true
    } else if (char === '}' || char === ']') depth--
    else if (char === '/' && text[at + 1] === '/') at = (text.indexOf('\n', at) + 1 || text.length) - 1
    else if (char === '/' && text[at + 1] === '*') at = text.indexOf('*/', at + 2) + 1 || -1
    else if (depth === 0 && char.trim() !== '') return !opened && SCALAR.test(text)
    else if (char === '"') at = endOfString(text, at)
    if (at < 0 || depth < 0 || char === '\0') return false
  }
  return opened && depth === 0
}
