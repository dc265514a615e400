import type { Program } from '../launch.ts'

/** A command line of a JavaScript test tool, in its parts. */
export interface ToolLine {
  /** The words that start the tool. */
  start: string[]
  /** Each with its value, if it has one. */
  options: string[][]
  /** The words that select files. */
  filters: string[]
}

/** `length` is that of the start. A word after an option is its value, unless the option is one of the `switches`. */
export function toolLineOf({ argv }: Program, length: number, switches: RegExp): ToolLine {
  const line: ToolLine = { start: argv.slice(0, length), options: [], filters: [] }
  let open: string[] | undefined
  for (const word of argv.slice(length).filter(word => word !== '--'))
    if (word.startsWith('-')) {
      const option = [word]
      line.options.push(option)
      open = word.includes('=') || word.startsWith('--no-') || switches.test(word) ? undefined : option
    } else {
      ;(open ?? line.filters).push(word)
      open = undefined
    }
  return line
}

const nameOf = ([option = '']: string[]): string => option.replace(/=.*/s, '')

export const optionsExcept = ({ options }: ToolLine, dropped: RegExp): string[] =>
  options.filter(option => !dropped.test(nameOf(option))).flat()

export function valueOfOption({ options }: ToolLine, wanted: RegExp): string | undefined {
  const [option, value] = options.findLast(given => wanted.test(nameOf(given))) ?? []
  return value ?? /=(.*)/s.exec(option ?? '')?.[1]
}
