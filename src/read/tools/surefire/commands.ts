import { shellWord } from '../../../text/plain-text.ts'
import type { Commands } from '../commands.ts'
import { scriptLauncher } from '../patterns/launcher.ts'

const { isStartedBy, wordsOf } = scriptLauncher({
  program: /^mvn[wd]?(?:\.cmd)?$/,
  usual: ['mvn'],
  valued: /^(?:-P|-pl|--projects|-f|--file|-s|--settings)$/,
  flags: /^(?:-P.+|-am|--also-make|-D(?!test=|it\.test=|skip|surefire\.rerun|maven\.test\.).+)$/
})

/** `Class#method`. The parameters of a test cannot be selected, so all of its cases run. */
function patternOf(name: string): string | undefined {
  const [, testClass, method] = /^((?:[a-z_]\w*\.)*[A-Z][\w$]*)(?:\.(\w+)(?:[[({].*)?)?$/.exec(name) ?? []
  return testClass && (method ? `${testClass}#${method}${name.endsWith(']') ? '*' : ''}` : testClass)
}

export const commands: Commands = {
  isStartedBy,
  isWholeSuite: name => patternOf(name)?.includes('#') !== true,
  select(selection) {
    const pattern = patternOf(selection.test)
    if (!pattern) return undefined
    const goal = /IT(?:Case)?(?:#|$)/.test(pattern)
      ? ['verify', `-Dit.test=${pattern}`, '-Dtest=NoUnitTests', '-Dfailsafe.failIfNoSpecifiedTests=false']
      : ['test', `-Dtest=${pattern}`]
    // Most modules of a project do not hold the test.
    const lenient = ['-Dsurefire.failIfNoSpecifiedTests=false', '-DfailIfNoTests=false']
    return { words: wordsOf(selection, ...goal, ...lenient), ranMark: /Tests run: [1-9]/ }
  },
  exclude: tests => ({
    title: 'As a Maven option',
    language: 'sh',
    text: shellWord(`-Dtest=${tests.map(test => `!${patternOf(test) ?? ''}`).join(',')}`),
    note: "It takes the place of the includes and excludes in the plug-in's configuration."
  })
}
