import type { Word as ParsedWord, WordPart } from 'unbash'

/** A part of a word that the shell fills in when it runs. Only a variable's value may be known beforehand. */
export interface Expansion {
  kind: 'variable' | 'wildcard' | 'computed'
  /** As written, such as `$HOME`. */
  text: string
  /** The variables that it reads. */
  reads: string[]
}

/** One word of a command, without its quotes. */
export type Word = (string | Expansion)[]

/** The variables that a piece of shell text reads. In arithmetic they need no `$`. */
export const variablesIn = (text: string): string[] => text.match(/[A-Za-z_]\w*|(?<=\$\{?)[?!]/g) ?? []

export const computed = (text: string): Expansion => ({ kind: 'computed', text, reads: variablesIn(text) })

function piecesOf(part: WordPart): Word {
  const { text } = part
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value]
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.flatMap(piecesOf)
    case 'SimpleExpansion':
      return [{ kind: 'variable', text, reads: [text.slice(1)] }]
    case 'ParameterExpansion':
      return [
        (part.operation ?? part.prefix ?? part.index)
          ? computed(text)
          : { kind: 'variable', text, reads: [part.parameter] }
      ]
    case 'Glob':
      return [{ kind: 'wildcard', text, reads: [] }]
    default:
      return [computed(text)]
  }
}

export const wordOf = ({ parts, value }: ParsedWord): Word => parts?.flatMap(piecesOf) ?? [value]

/** The word with its expansions as they were written. */
export const textOf = (word: Word): string =>
  word.map(piece => (typeof piece === 'string' ? piece : piece.text)).join('')

export const variablesReadBy = (words: Word[]): string[] =>
  words.flat().flatMap(piece => (typeof piece === 'string' ? [] : piece.reads))

/** What the shell makes of a word. Undefined if that takes more than the given variables. */
export function valueOf(word: Word, variables: ReadonlyMap<string, string | undefined>): string | undefined {
  // A wildcard in an option or an assignment matches no file, so the shell leaves it as it is.
  const keepsWildcards = /^-|^\w+=/.test(textOf(word))
  const values = word.map(piece => {
    if (typeof piece === 'string') return piece
    if (piece.kind === 'variable') return variables.get(piece.reads[0] ?? '')
    return piece.kind === 'wildcard' && keepsWildcards ? piece.text : undefined
  })
  return values.includes(undefined) ? undefined : values.join('')
}

/** Puts the arguments of a function's call in the place of `$1` and `"$@"`. */
export function withArguments(word: Word, args: Word[]): Word[] {
  const nameOf = (piece: Word[number] | undefined): string =>
    (typeof piece === 'object' && piece.kind === 'variable' && piece.reads[0]) || ''
  if (word.length === 1 && /^[@*]$/.test(nameOf(word[0]))) return args
  return [word.flatMap(piece => (/^[1-9]$/.test(nameOf(piece)) ? (args[Number(nameOf(piece)) - 1] ?? []) : [piece]))]
}
