/** Control characters other than tab and newline, and the characters that change the direction of text. */
const HIDDEN = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu

/** Makes text safe to print: a terminal obeys control characters, and a runner obeys `##[` and a leading `::`. */
export const inert = (text: string): string =>
  text
    .replace(HIDDEN, '')
    .replaceAll('##[', '## [')
    .replace(/^([^\S\n]*):(?=:)/gm, '$1: ')

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`

/** JSON that is safe to print, and valid as YAML: it holds no raw hidden character and no command for a runner. */
export const safeJson = (value: unknown): string =>
  JSON.stringify(value)
    .replaceAll('##[', `##${escaped('[')}`)
    .replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g, escaped)

export const oneLine = (text: string): string => inert(text.replace(/\s+/g, ' ').trim())

/** Maps the two kinds of text in a sentence: its plain words, and the log text that it quotes between backticks. */
export const mapSentence = (
  sentence: string,
  plain: (text: string) => string,
  quoted: (text: string) => string
): string =>
  sentence
    .split('`')
    .map((part, index) => (index % 2 === 0 ? plain(part) : quoted(part)))
    .join('')

/** Quotes text as one word of a POSIX shell, on one line and safe to print. Spaces are kept as they are. */
export const shellWord = (text: string): string =>
  /^[\w./=:@%+,-]+$/.test(text) ? text : `'${inert(text.replace(/[\r\n]/g, ' ')).replaceAll("'", "'\\''")}'`

export const regexOf = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** Only a web address may become a link. */
export const safeUrl = (url: string): string | undefined => (/^https?:\/\/[\w.:/%#?=&-]+$/.test(url) ? url : undefined)

/** A sentence on one line, without the backticks that mark text from outside. */
export const plainSentence = (sentence: string): string => oneLine(sentence.replaceAll('`', ''))

export const indentOf = (line: string): number => line.search(/\S|$/)
