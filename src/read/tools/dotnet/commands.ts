import { shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^dotnet$/,
  usual: ['dotnet'],
  subcommand: 'test',
  valued: /^(?:-c|--configuration|-f|--framework|-s|--settings)$/,
  flags: /^[^-].*\.(?:slnx?|[cf]sproj|vbproj|dll)$/
})

/** The method of a test. Its arguments cannot be selected, and neither can a display name. */
const methodOf = (name: string): string | undefined => /^[\w.+]+(?=$| ?\()/.exec(name)?.[0]

/** xUnit.net prints a method's full name. MSTest and NUnit print its last part. */
const conditionOf = (method: string, operator: string): string =>
  `${method.includes('.') ? 'FullyQualifiedName' : 'Name'}${operator}${method}`

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: name => methodOf(name) === undefined,
  select(selection) {
    const method = methodOf(selection.test)
    if (!method) return undefined
    const hasArguments = method !== selection.test && !method.includes('.')
    const filter = hasArguments ? `FullyQualifiedName~.${method}` : conditionOf(method, '=')
    return { words: wordsOf(selection, 'test', '--filter', filter), ranMark: /Passed: +[1-9]|succeeded: [1-9]/ }
  },
  exclude(tests) {
    const conditions = tests.flatMap(test => methodOf(test) ?? []).map(method => conditionOf(method, '!='))
    return { title: 'As an option of dotnet test', language: 'sh', text: `--filter ${shellWord(conditions.join('&'))}` }
  }
}
