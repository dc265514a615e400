import { anyOf } from '../../../text/any-of.ts'
import { groupBy, unique } from '../../../model/collections.ts'
import type { Program } from '../launch.ts'
import { patternOfNames } from '../patterns/launcher.ts'
import { optionsExcept, toolLineOf, valueOfOption, type ToolLine } from '../patterns/test-files.ts'
import { JAVASCRIPT_SOURCES, withWords, type Stressing } from '../stressing.ts'
import { isStartedBy, lengthOf } from './commands.ts'

const SWITCH = anyOf({ before: /^-/, after: /$/ }, [
  [/[beiou]|-(?:bail|ci|colors|coverage|expand|json|silent|verbose|randomize|runInBand|runTestsByPath)/, '--ci'],
  [
    /-(?:detect\w+|forceExit|logHeapUsage|passWithNoTests|(?:clear|reset|restore)Mocks|watch(?:All|man)?)/,
    '--forceExit'
  ]
])
const NAME_FILTER = /^(?:-t|--testNamePattern)$/
/** The options that choose tests, or that would fail a run of only a few. */
const REPLACED =
  /^(?:-[to]|--(?:testNamePattern|testPathPatterns?|shard|onlyChanged|changedSince|findRelatedTests|runTestsByPath|coverage|collectCoverage|json|outputFile))$/

interface Report {
  testResults: { name: string; assertionResults: { fullName: string; location?: { line: number } | null }[] }[]
}

const lineOf = (program: Program): ToolLine => toolLineOf(program, lengthOf(program.argv), SWITCH)

function onFiles(program: Program, files: string[], ...words: string[]): Program {
  const line = lineOf(program)
  const options = [...optionsExcept(line, REPLACED), '--coverage=false', ...words]
  return { ...program, argv: [...line.start, ...options, '--runTestsByPath', ...files] }
}

export const stressing: Stressing = {
  recognises: isStartedBy,
  repeatable: program => (program.argv.includes('--verbose') ? program : withWords(program, '--verbose=true')),
  shard: (program, { index, count }) => withWords(program, `--shard=${index + 1}/${count}`, '--passWithNoTests'),
  shuffle: (program, seed) => withWords(program, '--randomize', `--seed=${seed}`),

  locator: {
    sources: JAVASCRIPT_SOURCES,

    // Jest lists only files. Under a filter that matches nothing, its report has each of their tests as skipped.
    async locate(program, files, listings) {
      const listed = (await listings.outputOf(withWords(program, '--listTests', '--json=false'))).split(/\r?\n/)
      const wanted = files.filter(file => listed.includes(file))
      if (wanted.length === 0) return []
      const path = `${listings.scratch}/tests.json`
      const options = ['--testNamePattern=(?!)', '--testLocationInResults', '--json', `--outputFile=${path}`]
      await listings.outputOf(onFiles(program, wanted, ...options))
      const filter = new RegExp(valueOfOption(lineOf(program), NAME_FILTER) ?? '', 'i')
      return (JSON.parse(await listings.read(path)) as Report).testResults
        .flatMap(({ name: file, assertionResults }) =>
          assertionResults.map(({ fullName, location }) => ({ name: fullName, file, line: location?.line ?? 0 }))
        )
        .filter(({ name }) => filter.test(name))
    },

    narrow: (program, tests) =>
      [...groupBy(tests, ({ file }) => file)].map(([file, inFile]) =>
        onFiles(program, [file], `--testNamePattern=^${patternOfNames(unique(inFile.map(({ name }) => name)))}$`)
      )
  }
}
