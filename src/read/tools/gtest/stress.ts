import { C_SOURCES, type Stressing } from '../stressing.ts'
import { launcher, without, withFlags } from './launch.ts'

interface Listing {
  testsuites?: { name: string; testsuite: { name: string; file?: string; line?: number }[] }[]
}

// A command that is one shard already is divided further.
const shardVariables: NonNullable<Stressing['shardVariables']> = ({ index, count }, env) => {
  const total = Math.max(1, Number(env.GTEST_TOTAL_SHARDS) || 1)
  return {
    GTEST_TOTAL_SHARDS: String(total * count),
    GTEST_SHARD_INDEX: String((Number(env.GTEST_SHARD_INDEX) || 0) + total * index)
  }
}

export const stressing: Stressing = {
  shardVariables,
  shuffleVariables: seed => ({ GTEST_SHUFFLE: '1', GTEST_RANDOM_SEED: String(seed) }),
  shard: (program, shard) => ({ ...program, env: { ...program.env, ...shardVariables(shard, program.env) } }),
  shuffle: (program, seed) => launcher.withSeed(withFlags(without(program, ['shuffle']), '--gtest_shuffle'), seed),

  locator: {
    sources: C_SOURCES,

    // The text of a listing tells which tests would run, and its report where they are.
    async locate(program, _files, listings) {
      const path = `${listings.scratch}/tests.json`
      const [listing = program] = launcher.list(program, listings.scratch)
      const stdout = await listings.outputOf(withFlags(listing, `--gtest_output=json:${path}`))
      const runnable = new Set(launcher.readList(stdout, program))
      const { testsuites = [] } = JSON.parse(await listings.read(path)) as Listing
      return testsuites
        .flatMap(suite =>
          suite.testsuite.map(({ name, file = '', line = 0 }) => ({ name: `${suite.name}.${name}`, file, line }))
        )
        .filter(({ name }) => runnable.has(name))
    }
  }
}
