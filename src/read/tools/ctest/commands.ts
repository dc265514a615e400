import { regexOf, shellWord } from '../../../text/plain-text.ts'
import type { Invocation } from '../../../model/tests.ts'
import { valuedOptions, type Commands, type LoggedCommand, type Word } from '../commands.ts'

const patternOf = (entries: string[]): string =>
  entries.length === 1 ? `^${regexOf(entries[0] ?? '')}$` : `^(${entries.map(regexOf).join('|')})$`

/** ctest prints `/path/my\ program "first" "second"`. It does not escape a quote inside an argument. */
function wordsOf(command: string): string[] | undefined {
  const end = command.indexOf(' "')
  const program = (end < 0 ? command : command.slice(0, end)).trimEnd().replace(/^"(.*)"$/, '$1')
  const quoted = end < 0 ? undefined : command.slice(end + 1).trimEnd()
  if (quoted !== undefined && !/^".*"$/.test(quoted)) return undefined
  const words = [program.replaceAll('\\ ', ' '), ...(quoted?.slice(1, -1).split('" "') ?? [])]
  return words.some(word => word.includes('"')) ? undefined : words
}

/** Applies a line of the ENVIRONMENT property, or of ENVIRONMENT_MODIFICATION, whose values start with an operation. */
function applyValue(value: string, earlier: Word[]): Word[] | undefined {
  const [, operation, text = ''] = /^(set|unset|reset|(?:string|path_list|cmake_list)_\w+):(.*)/.exec(value) ?? []
  if (!operation) return [value]
  if (operation === 'set') return [text]
  if (operation.endsWith('set')) return undefined
  const separator = operation.startsWith('path') ? ':' : operation.startsWith('cmake') ? ';' : ''
  return operation.endsWith('prepend') ? [text + separator, ...earlier] : [...earlier, separator + text]
}

function entryProgram({ command, folder, variables: lines = [] }: Invocation): LoggedCommand | undefined {
  const words = command === undefined ? undefined : wordsOf(command)
  if (!words) return undefined
  const variables = new Map<string, Word[] | undefined>()
  for (const line of lines) {
    const [, name, value = ''] = /^(\w+)=(.*)/.exec(line) ?? []
    if (name) variables.set(name, applyValue(value, variables.get(name) ?? [{ variable: name }]))
  }
  return { words, folder, variables: Object.fromEntries(variables) }
}

export const commands: Commands = {
  isStartedBy: ([program = '']) => /(?:^|[\\/])ctest(?:\.exe)?$/.test(program),
  entryProgram,
  isWholeSuite: test => /[-_.]suite$/i.test(test),
  select: ({ test, started, invocation }) => ({
    words: [
      'ctest',
      ...valuedOptions(started?.words ?? [], /^(?:-C|--build-config|--timeout)$/),
      ...['-V', '--no-tests=error', '-R', patternOf([test])]
    ],
    folder: invocation?.project
  }),
  exclude: tests => ({ title: 'As a ctest exclusion', language: 'sh', text: `ctest -E ${shellWord(patternOf(tests))}` })
}
