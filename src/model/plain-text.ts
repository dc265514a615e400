/** Control characters but tab and newline, and those that reorder text. */
const HIDDEN = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu

/** Text that neither a terminal nor a runner acts on. A runner obeys `##[` anywhere, and `::` at a line's start. */
export const inert = (text: string): string =>
  text
    .replace(HIDDEN, '')
    .replaceAll('##[', '## [')
    .replace(/^([^\S\n]*):(?=:)/gm, '$1: ')

export const oneLine = (text: string): string => inert(text.replace(/\s+/g, ' ').trim())

/** Maps a sentence's own words, and the text from outside that stands between its backticks. */
export const mapSentence = (
  sentence: string,
  own: (text: string) => string,
  quoted: (text: string) => string
): string =>
  sentence
    .split('`')
    .map((part, index) => (index % 2 === 0 ? own(part) : quoted(part)))
    .join('')

/** One word of a POSIX shell, whatever it holds. */
export const shellWord = (text: string): string =>
  /^[\w./=:@%+,-]+$/.test(text) ? text : `'${oneLine(text).replaceAll("'", "'\\''")}'`

export const regexOf = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** Only a web address may become a link. */
export const safeUrl = (url: string): string | undefined => (/^https?:\/\/[\w.:/%#?=&-]+$/.test(url) ? url : undefined)

/** A sentence on one line, without the backticks that mark text from outside. */
export const plainSentence = (sentence: string): string => oneLine(sentence.replaceAll('`', ''))
