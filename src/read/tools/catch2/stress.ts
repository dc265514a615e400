import { decodeXML } from 'entities/decode'
import { C_SOURCES, type LocatedTest, type Stressing } from '../stressing.ts'
import { argumentsOf, except, launcher, rebuilt, REPORTING } from './launch.ts'

/** `file:12`, or `file(12)` from MSVC. */
const VERSION_2 = /^"?(.*?)"?\t@(.+)[:(](\d+)\)?\r?$/gm
const VERSION_3 = /<Name>([^<]*)<\/Name>[^]*?<File>([^<]*)<\/File>\s*<Line>(\d+)</g

const testsIn = (listing: string, pattern: RegExp): LocatedTest[] =>
  [...listing.matchAll(pattern)].map(([, name = '', file = '', line]) => ({ name, file, line: Number(line) }))

export const stressing: Stressing = {
  shuffle: (program, seed) =>
    launcher.withSeed(rebuilt(program, except(argumentsOf(program), ['--order']), '--order', 'rand'), seed),

  locator: {
    sources: C_SOURCES,

    async locate(program, _files, listings) {
      const kept = except(argumentsOf(program), [...REPORTING, '-v', '--verbosity'])
      // Version 2 exits with the number of tests that it lists, and version 3 refuses the option.
      const names = rebuilt(program, kept, '--list-test-names-only', '--verbosity', 'high')
      const tests = testsIn(await listings.outputOf(names, () => true), VERSION_2)
      if (tests.length > 0) return tests
      const xml = await listings.outputOf(rebuilt(program, kept, '--list-tests', '--reporter', 'xml'))
      return testsIn(xml, VERSION_3).map(({ name, file, line }) => ({
        name: decodeXML(name),
        file: decodeXML(file),
        line
      }))
    }
  }
}
