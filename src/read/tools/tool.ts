import type { Harness, Location } from '../../model/tests.ts'
import type { ConsoleFormat } from '../console/output.ts'
import type { Commands } from './commands.ts'
import type { JunitStyle } from './junit-style.ts'
import type { EntryLister, Launcher } from './launch.ts'
import type { Stressing } from './stressing.ts'
import type { Workers } from './workers.ts'

/** What the rules need to know of a tool's behaviour. A trait that is left out is false. */
export interface ToolTraits {
  /** It says how many tests it will run, so the tests that an early end left out can be counted. */
  announcesCount?: boolean
  /** Each of its tests is an entry: another test program, whose cases may be read from its output. */
  runsPrograms?: boolean
  /** Each test has a separate process, so the order of tests leaves no state in memory. */
  isolatesTests?: boolean
  /** Its exit code is its number of failures, so a code such as 139 is no sign of a crash. */
  exitsWithFailureCount?: boolean
  /** The option that makes it stop at a failure, for a tool whose output does not show that it did. */
  stopOption?: RegExp
  /** A project's config file can hold that option too, and no log shows it. */
  stopsByConfig?: boolean
  /** The edit that makes it go on after a failure, as a phrase to follow "To run them,": "add `--no-fail-fast`". */
  keepGoing?: string
}

/** For a tool whose quiet output is the same for a skip as for a pass: how the source shows that a test can skip. */
export interface SilentSkips {
  /** A path that ends with that of the test's file, given the place of its failure. */
  fileOf(test: string, failedAt: Location): string
  canSkip(test: string, source: string): boolean
  /** The edit that makes the tool name its skips, as the start of a sentence. */
  remedy: string
}

/** All that is known of one test tool. Each folder of `tools/` exports one, and `tools/index.ts` lists them. */
export interface Tool {
  /** The `harness` of its tests in the JSON report and in digests. It never changes once released. */
  name: Harness
  traits: ToolTraits
  /** How to read what it prints. */
  console(tool: Tool): ConsoleFormat
  /** How its JUnit report differs from the common form. */
  junit?: JunitStyle
  /** How to run some of its tests, or leave them out. */
  commands?: Commands
  silentSkips?: SilentSkips
  /** How the live commands recognise its process, list its tests and start some of them. */
  launcher?: Launcher
  /** For a tool that runs several tests at once: how to find and stop those that hang. */
  workers?: Workers
  /** For a tool that runs other programs: how to ask it what it starts. */
  entries?: EntryLister
  /** How `stress` shards and shuffles it, and finds the tests of a change. */
  stressing?: Stressing
}
