import { isAbsolute, join, resolve } from 'node:path'
import type { EntryLister, Program } from '../launch.ts'

/** The options that choose entries, each with one value. */
const SELECTING =
  /^(?:-[RELIC]|-LE|--(?:tests|exclude|label)-regex|--label-exclude|--tests-information|--build-config|--preset)$/
/** With these, ctest gives an entry variables that its listing does not show. */
const HIDDEN_ENVIRONMENT = ['ENVIRONMENT_MODIFICATION', 'RESOURCE_GROUPS']

interface Listed {
  name: string
  command?: string[]
  properties?: { name: string; value: unknown }[]
}

/** Each option beside the word after it, or beside what follows its `=`. */
const optionsOf = ({ argv }: Program): [name: string, value: string][] =>
  argv.map((word, at) => {
    const [, name = word, value = argv[at + 1] ?? ''] = /^(--[\w-]+)=(.*)/s.exec(word) ?? []
    return [name, value]
  })

const propertyOf = ({ properties = [] }: Listed, name: string): unknown =>
  properties.find(property => property.name === name)?.value

const namesIn = (test: Listed, property: string): string[] => [propertyOf(test, property) ?? []].flat() as string[]

/** For each fixture, the entry that cleans it up. */
const cleanersOf = (tests: Listed[]): Map<string, string> =>
  new Map(tests.flatMap(test => namesIn(test, 'FIXTURES_CLEANUP').map(fixture => [fixture, test.name])))

/** ctest moves into the build folder, so a running one may be seen there already. */
const buildFoldersOf = (runner: Program): string[] => [
  resolve(runner.cwd, optionsOf(runner).findLast(([name]) => name === '--test-dir')?.[1] ?? '.'),
  runner.cwd
]

/** CMake's patterns are nearly all valid in JavaScript. One that is not is taken as plain text. */
function patternOf(source: string): RegExp {
  try {
    return new RegExp(source)
  } catch {
    return new RegExp(source.replace(/\W/g, '\\$&'))
  }
}

export const entries: EntryLister = {
  recognises: ([program = '']) => /(?:^|[\\/])ctest3?(?:\.exe)?$/i.test(program),
  verboseOption: '-V',
  showsFailures: ({ argv, env }) =>
    Boolean(env.CTEST_OUTPUT_ON_FAILURE) ||
    argv.some(word => /^(?:-VV?|--(?:extra-)?verbose|--output-on-failure)$/.test(word)),
  listingDisturbs: runner => optionsOf(runner).some(([name]) => name === '--preset'),

  // Even a listing replaces the logs in Testing/Temporary, so it is made from another folder.
  list(runner, scratch) {
    const options = optionsOf(runner)
    const selecting = options.filter(([name]) => SELECTING.test(name))
    const argv = [...runner.argv.slice(0, 1), '--show-only=json-v1', ...selecting.flat()]
    if (selecting.some(([name]) => name === '--preset')) return { ...runner, argv }
    const folders = buildFoldersOf(runner).map(folder => `[==[${folder.replaceAll('\\', '/')}]==]`)
    const script = `if(EXISTS ${folders[0]})\n  subdirs(${folders[0]})\nelse()\n  subdirs(${folders[1]})\nendif()\n`
    return { argv, cwd: scratch, env: runner.env, files: { 'CTestTestfile.cmake': script } }
  },

  filesOf(runner) {
    const placesOf = (name: string): string[] =>
      buildFoldersOf(runner).map(folder => join(folder, 'Testing', 'Temporary', name))
    return { order: placesOf('CTestCostData.txt'), log: placesOf('LastTest.log') }
  },

  readList(stdout, runner) {
    const start = stdout.indexOf('{')
    const { tests } = start < 0 ? { tests: [] } : (JSON.parse(stdout.slice(start)) as { tests: Listed[] })
    const cleaners = cleanersOf(tests)
    const awaited = new Set(tests.flatMap(test => namesIn(test, 'DEPENDS')))
    const usualSeconds = optionsOf(runner).findLast(([name]) => name === '--timeout')?.[1]
    return tests.flatMap(test => {
      const { name, command, properties = [] } = test
      const values = new Map(properties.map(property => [property.name, property.value]))
      if (!command || values.get('DISABLED')) return []
      const env = { ...runner.env }
      for (const setting of (values.get('ENVIRONMENT') ?? []) as string[]) {
        const [variable = '', ...value] = setting.split('=')
        env[variable] = value.join('=')
      }
      const cwd = (values.get('WORKING_DIRECTORY') ?? runner.cwd) as string
      const exact = isAbsolute(cwd) && !HIDDEN_ENVIRONMENT.some(property => values.has(property))
      const limitMs = Number(values.get('TIMEOUT') ?? usualSeconds) * 1000 || undefined
      const [cleanedUpBy] = namesIn(test, 'FIXTURES_REQUIRED').flatMap(fixture => cleaners.get(fixture) ?? [])
      const failsOn = namesIn(test, 'FAIL_REGULAR_EXPRESSION').map(patternOf)
      const program = { argv: command, cwd, env }
      return { name, program, exact, limitMs, cleanedUpBy, isAwaited: awaited.has(name), failsOn }
    })
  }
}
