import { dirname, resolve } from 'node:path'
import { groupBy, unique } from '../../../model/collections.ts'
import type { Program } from '../launch.ts'
import type { LocatedTest, Stressing } from '../stressing.ts'
import { argumentsOf, launcher, rebuilt, workers } from './launch.ts'
import { partsOf } from './commands.ts'

/** The flags of a build that change which packages and files there are. */
const BUILDING = /^(?:tags|mod|modfile|overlay|race|msan|asan)$/

/** `go test -list` prints the tests of each package, and then the package. */
function testsByPackage(stdout: string): Map<string, string[]> {
  const packages = stdout.matchAll(/([^]*?)^ok +\t(\S+)/gm)
  return new Map([...packages].map(([, names = '', path = '']) => [path, names.split(/\r?\n/)]))
}

function packagesListing(program: Program): Program {
  const given = argumentsOf(program)
  const flags = given.flatMap(({ flag = '', words }) => (BUILDING.test(flag) ? words : []))
  const packages = given.flatMap(({ isPackage, words }) => (isPackage ? words : []))
  return {
    ...program,
    argv: [...program.argv.slice(0, 1), 'list', '-f={{.ImportPath}} {{.Dir}}', ...flags, ...packages]
  }
}

const has = (program: Program, name: string): boolean => argumentsOf(program).some(({ flag }) => flag === name)

export const stressing: Stressing = {
  recognises: argv => launcher.recognises?.(argv) ?? false,
  // Any `-count` keeps Go from answering out of its cache.
  repeatable: program => rebuilt(program, [/^v$/], '-v', ...(has(program, 'count') ? [] : ['-count=1'])),
  uncachedVariables: ({ GOFLAGS = '' }) => ({ GOFLAGS: `-count=1 ${GOFLAGS}`.trim() }),
  shuffle: (program, seed) => launcher.withSeed(program, seed),

  locator: {
    sources: /_test\.go$/,

    async locate(program, files, listings) {
      const [listing = rebuilt(program, [/^(?:run|json|v)$/], '-list=.')] = launcher.list(program, listings.scratch)
      const listed = testsByPackage(await listings.outputOf(listing))
      const folders = [...(await listings.outputOf(packagesListing(program))).matchAll(/^(\S+) (.+)/gm)]
      const tests: LocatedTest[] = []
      for (const file of files) {
        const [, path = ''] = folders.find(([, , folder = '']) => resolve(folder) === dirname(file)) ?? []
        for (const [at, text] of (await listings.read(file)).split('\n').entries()) {
          const name = /^func ((?:Test|Example|Fuzz)[\p{L}\d_]*)\(/u.exec(text)?.[1]
          if (name && listed.get(path)?.includes(name)) tests.push({ name: `${path}.${name}`, file, line: at + 1 })
        }
      }
      return tests
    },

    // Each package gets its own filter, since another may have a test of the same name.
    narrow: (program, tests) =>
      [...groupBy(unique(tests.map(({ name }) => name)), name => partsOf(name).path).values()].map(names =>
        launcher.select(workers.narrow?.(program, names[0]) ?? program, { tests: names })
      )
  }
}
