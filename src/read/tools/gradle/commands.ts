import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'
import { withoutTask } from './console.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^gradlew?(?:\.bat)?$/,
  usual: ['./gradlew'],
  valued: /^(?:-p|--project-dir)$/,
  flags: /^(?:-[PD].+|--offline|--no-daemon)$/
})

/** Gradle filters by the method, so a test that it shows by a display name cannot be selected. */
const filterOf = (name: string): string | undefined =>
  /^[A-Z][\w$]*\.\w+(?=$|[[(])/.exec(withoutTask(name))?.[0].replace(/\.(?:initializationError|classMethod)$/, '')

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: name => filterOf(name)?.includes('.') !== true,
  select(selection) {
    const filter = filterOf(selection.test)
    const task = /^:\S+/.exec(selection.test)?.[0] ?? ':test'
    return filter ? { words: wordsOf(selection, task, '--tests', filter) } : undefined
  },
  exclude: tests => ({
    title: 'In build.gradle',
    language: 'groovy',
    text: [
      'tasks.withType(Test).configureEach {',
      ...tests.flatMap(test => filterOf(test) ?? []).map(filter => `  filter.excludeTestsMatching('${filter}')`),
      '}'
    ].join('\n')
  })
}
