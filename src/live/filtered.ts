import type { TestResults } from '../model/tests.ts'
import { TOOLS } from '../read/tools/index.ts'
import type { Program } from '../read/tools/launch.ts'

/** What `run --filtered` does for a command that picks a few tests by name. */

/** Most tools exit 1 for a test that failed, and a script can tell this from that. */
export const NO_TEST_CODE = 5

/** Shards are dealt after filtering, so a shard that the shell has set would leave the picked tests out. */
export function withoutShards(program: Program): Program {
  const names = TOOLS.flatMap(({ commands }) => commands?.shardVariables ?? [])
  return { ...program, env: Object.fromEntries(Object.entries(program.env).filter(([name]) => !names.includes(name))) }
}

/** A skipped test is no pass, and neither is a test program that ran none of its cases. */
export const showsPass = ({ testAttempts, sessions }: TestResults): boolean =>
  testAttempts.some(({ status }) => status === 'passed') || sessions.some(({ unnamedPasses }) => unnamedPasses > 0)
