import { anyOf } from '../../../text/any-of.ts'
import { groupBy, unique } from '../../../model/collections.ts'
import type { Program } from '../launch.ts'
import { optionsExcept, toolLineOf, type ToolLine } from '../patterns/test-files.ts'
import { JAVASCRIPT_SOURCES, withWords, type Stressing } from '../stressing.ts'
import { isStartedBy, lengthOf, titlesPattern } from './commands.ts'

const SWITCH = anyOf({ before: /^-/, after: /$/ }, [
  [/[uw]|-(?:run|watch|update|globals|dom|silent|isolate|coverage(?:\.enabled)?|typecheck)/, '--run'],
  [/-(?:allowOnly|fileParallelism|logHeapUsage|passWithNoTests|sequence\.(?:shuffle|concurrent))/, '--allowOnly']
])
const MODE = /^(?:run|watch|dev)$/
const WATCHING = /^(?:-w|--(?:run|watch|reporter|outputFile.*))$/
/** The options that choose tests, or that would fail a run of only a few. */
const REPLACED = /^(?:-t|--(?:testNamePattern|shard|changed|coverage.*))$/

interface Listed {
  name: string
  file: string
  location?: { line: number }
}

function lineOf(program: Program): ToolLine {
  const line = toolLineOf(program, lengthOf(program.argv), SWITCH)
  return { ...line, filters: line.filters.slice(Number(MODE.test(line.filters[0] ?? ''))) }
}

function inMode(program: Program, mode: string, ...words: string[]): Program {
  const line = lineOf(program)
  return { ...program, argv: [...line.start, mode, ...line.filters, ...optionsExcept(line, WATCHING), ...words] }
}

export const stressing: Stressing = {
  recognises: isStartedBy,
  repeatable: program => inMode(program, 'run', '--reporter=verbose'),
  shard: (program, { index, count }) => withWords(program, `--shard=${index + 1}/${count}`, '--passWithNoTests'),
  shuffle: (program, seed) => withWords(program, '--sequence.shuffle', `--sequence.seed=${seed}`),

  locator: {
    sources: JAVASCRIPT_SOURCES,

    async locate(program, _files, listings) {
      const path = `${listings.scratch}/tests.json`
      await listings.outputOf(inMode(program, 'list', '--includeTaskLocation', `--json=${path}`))
      const listed = JSON.parse(await listings.read(path)) as Listed[]
      return listed.map(({ name, file, location }) => ({ name: `${file} > ${name}`, file, line: location?.line ?? 0 }))
    },

    narrow(program, tests) {
      const line = lineOf(program)
      const options = [...optionsExcept(line, REPLACED), '--coverage.enabled=false']
      return [...groupBy(tests, ({ file }) => file)].map(([file, inFile]) => {
        const titles = unique(inFile.map(({ name }) => titlesPattern(name))).join('|')
        return { ...program, argv: [...line.start, 'run', file, ...options, `--testNamePattern=^ ?(${titles})$`] }
      })
    }
  }
}
