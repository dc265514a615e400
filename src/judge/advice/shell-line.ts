import { inert, shellWord } from '../../text/plain-text.ts'
import type { TestCommand, Word } from '../../read/tools/commands.ts'

/** A longer line is of no use in a summary. */
const MOST_CHARS = 4000

/** Text that was masked, cut or badly decoded is no longer what the job ran. Control characters cannot be shown. */
export const isIntact = (text: string): boolean => inert(text) === text && !/\*\*\*|[\n\t…\ufffd]/.test(text)

const quote = (word: Word): string => (typeof word === 'string' ? shellWord(word) : `"$${word.variable}"`)

/** Whether the user must fill something in before the command can run. */
export const hasPlaceholder = ({ words }: TestCommand): boolean => words.some(word => typeof word !== 'string')

/** Passes the output on, and exits 0 only if it held the mark and ended with the line `exit 0`. */
const markCheck = ({ source }: RegExp): string =>
  `awk ${shellWord(`{print} /${source}/{ran=1} END{exit !(ran && /exit 0$/)}`)}`

/**
 * The command as one line of a POSIX shell, with every word quoted anew. The line changes neither the folder nor the
 * variables of the shell that it is pasted into. Undefined if a word cannot be shown as it is. `wrapper` is a program,
 * with its options, that starts the command.
 */
export function shellLine(command: TestCommand, wrapper: string[] = []): string | undefined {
  const { words, folder, variables = {}, unset = [], ranMark } = command
  const assigned = Object.entries(variables).flatMap(([name, value]) =>
    value === undefined || unset.includes(name) || !/^[A-Za-z_]\w*$/.test(name) ? [] : [{ name, parts: [value].flat() }]
  )
  const texts = [...words, folder ?? '', ...assigned.flatMap(({ parts }) => parts)]
  if (!texts.every(text => typeof text !== 'string' || isIntact(text))) return undefined

  const assignments = assigned.map(({ name, parts }) => `${name}=${parts.map(quote).join('')}`)
  // Unquoted, a program with `=` in its path would be read as one more assignment.
  const [program = '', ...args] = words.map(quote)
  const setUp = [
    ...(folder ? [`cd ${shellWord(folder.replace(/^-/, './-'))}`] : []),
    ...(unset.length > 0 ? [`unset ${unset.join(' ')}`] : [])
  ]
  // A variable such as LD_PRELOAD must not act on the wrapper. But env takes even a quoted `=` for an assignment.
  const usesEnv = wrapper.length > 0 && assignments.length > 0 && !program.includes('=')
  const start = usesEnv ? [...wrapper, 'env', ...assignments] : [...assignments, ...wrapper]
  const steps = [...setUp, [...start, program.replace(/^\w+=.*/, "'$&'"), ...args].join(' ')].join(' && ')
  const plain = setUp.length > 0 ? `(${steps})` : steps
  const line = ranMark ? `(${steps} 2>&1; echo "exit $?") | ${markCheck(ranMark)}` : plain
  return line.length <= MOST_CHARS ? line : undefined
}
