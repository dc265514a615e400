import { clip } from '../../text/phrases.ts'
import { inert, mapSentence, safeUrl } from '../../text/plain-text.ts'
import { exactName } from '../names.ts'

/** Markdown building blocks. They escape text from logs and reports, so that it never becomes markup. */

const CODE_CHARS = 600

const longestBackticks = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)

/** A code span, in which nothing is markup, a link or a mention. */
export function code(text: string): string {
  const body = clip(exactName(text), CODE_CHARS) || '?'
  const marks = '`'.repeat(longestBackticks(body) + 1)
  return marks.length > 1 ? `${marks} ${body} ${marks}` : `${marks}${body}${marks}`
}

const escape = (text: string): string => inert(text).replace(/[\\*_[\]<>&~@$]/g, '\\$&')

export const sentence = (text: string): string => mapSentence(text, escape, code)

/** A table ends a cell at a bar even inside a code span. */
export const cell = (markdown: string): string => markdown.replace(/\\?\|/g, bar => (bar === '|' ? '\\|' : '\\ \\|'))

export const table = (head: string[], rows: string[][]): string =>
  [head, head.map(() => ':--'), ...rows].map(row => `| ${row.map(cell).join(' | ')} |`).join('\n')

/** For the inside of an HTML element, where Markdown is not read. */
export const htmlCode = (text: string): string =>
  `<code>${clip(exactName(text), CODE_CHARS).replace(/[&<>"`]/g, char => `&#${char.charCodeAt(0)};`)}</code>`

export function fence(text: string, language = 'text'): string {
  const body = inert(text)
  const marks = '`'.repeat(Math.max(3, longestBackticks(body) + 1))
  return `${marks}${language}\n${body}\n${marks}`
}

/** `label` is Markdown already. */
export const link = (label: string, url: string): string => (safeUrl(url) ? `[${label}](${url})` : label)

/** `summary` is HTML already. */
export const details = (summary: string, blocks: string[]): string =>
  `<details><summary>${summary}</summary>\n\n${blocks.filter(Boolean).join('\n\n')}\n\n</details>`

export const bullets = (items: string[]): string => items.map(item => `- ${item}`).join('\n')
