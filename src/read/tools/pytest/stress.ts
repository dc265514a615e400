import type { LocatedTest, Stressing } from '../stressing.ts'
import { launcher } from './launch.ts'
import { LOCATED } from './launch-plugin.ts'

const NOTHING_COLLECTED = 5

export const stressing: Stressing = {
  locator: {
    sources: /\.py$/,

    async locate(program, _files, listings) {
      const [listing = program] = launcher.list(program, listings.scratch)
      const stdout = await listings.outputOf(listing, code => code === 0 || code === NOTHING_COLLECTED)
      return stdout
        .split('\n')
        .flatMap(line => (line.startsWith(LOCATED) ? [JSON.parse(line.slice(LOCATED.length)) as LocatedTest] : []))
    }
  }
}
