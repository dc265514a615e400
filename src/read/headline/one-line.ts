import { clip } from '../../text/phrases.ts'
import { isWrapped, MID_SENTENCE } from './line-kinds.ts'

const HEADLINE_CHARS = 300
/** A line that is too long keeps this much of its end, where nested errors put their innermost. */
const END_CHARS = 110
/** The folders of a path or an address, up to its last two parts. */
const FOLDERS =
  /(?<=[\w>]|^|[\s'"([=])((?:https?:\/\/[^\s/]{1,100})?)(?:[\\/][\w.@+~=-]{1,100}){2,40}(?=(?:[\\/][\w.@+~=-]{1,100}){2})/g
/** A clause that says which part of a build failed, before the clause that says why. */
const LEAD_IN = /^(?:\[ERROR\] )?(?:Failed to execute goal|Execution \S+ of goal) .{1,300}?: (?=\S)/

const separatorAfter = (part: string, next: string): string =>
  /[:;,([{.!]$/.test(part) || MID_SENTENCE.test(part) || isWrapped(part, next) ? ' ' : '; '

function shortened(line: string, chars: number): string {
  let text = line.length > chars ? line.replace(FOLDERS, '$1/…') : line
  while (text.length > chars && LEAD_IN.test(text)) text = text.replace(LEAD_IN, '')
  if (text.length <= chars) return text
  const endChars = Math.floor((END_CHARS * chars) / HEADLINE_CHARS)
  return clip(text, chars - endChars) + text.slice(-endChars)
}

/** Joins the parts of a cause into one line of at most 300 characters. The longest parts give way first. */
export function asOneLine(parts: string[]): string {
  const [first = '', second] = parts
  const needed = second?.includes(first) ? parts.slice(1) : parts
  const texts = needed.length > 1 ? needed.map(part => part.replace(/\s+/g, ' ')) : needed
  const joined = (chars: number): string =>
    texts
      .map(text => shortened(text, chars))
      .map((text, at, all) => (at > 0 ? separatorAfter(all[at - 1] ?? '', text) + text : text.replace(/^> /, '')))
      .join('')
  let chars = HEADLINE_CHARS
  while (chars > 40 && joined(chars).length > HEADLINE_CHARS) chars -= 20
  return clip(joined(chars), HEADLINE_CHARS)
}
