import type { Launch, Program } from './launch.ts'

/** One of several parts of a suite. `index` counts from 0. */
export interface Shard {
  index: number
  count: number
}

/** A test with the place that declares it. */
export interface LocatedTest {
  name: string
  /** Absolute, or else as the compiler was given it, relative to a folder that is not known. */
  file: string
  line: number
}

/** The I/O that a tool needs to list its tests. */
export interface Listings {
  /** A folder for the files of a launch. */
  scratch: string
  /** What a program prints on standard output. It throws if the program ends with a code other than `isFine` accepts. */
  outputOf(launch: Launch, isFine?: (exitCode: number) => boolean): Promise<string>
  read(path: string): Promise<string>
}

/** How to find where a tool's tests are declared. */
export interface Locator {
  /** Matches the paths of the files that may declare tests. */
  sources: RegExp
  /** The program's tests in these files, whose paths are absolute. Tests of other files may be among them. */
  locate(program: Program, files: string[], listings: Listings): Promise<LocatedTest[]>
  /** For a tool without a `launcher`: the programs that together run just these tests. */
  narrow?(program: Program, tests: LocatedTest[]): Program[]
}

/** What `stress` needs of a tool. With no way of its own to shard or shuffle, its launcher selects the tests. */
export interface Stressing {
  /** For a tool with no `launcher` or `entries` that could tell. */
  recognises?(argv: string[]): boolean
  /** The same tests, so that each is named and really runs: no cache answers, and no watch mode waits. */
  repeatable?(program: Program): Program
  /** Undefined if this program cannot take it. `entries` is how many entries a runner has. */
  shard?(program: Program, shard: Shard, entries: number): Program | undefined
  shuffle?(program: Program, seed: number): Program
  /** Variables that shard the tool wherever it is started, as by a script or a runner. */
  shardVariables?(shard: Shard, env: Program['env']): Program['env']
  /** The same for a shuffle. */
  shuffleVariables?(seed: number): Program['env']
  /** Variables that keep it from answering out of its cache, wherever it is started. */
  uncachedVariables?(env: Program['env']): Program['env']
  locator?: Locator
}

export const withWords = (program: Program, ...words: string[]): Program => ({
  ...program,
  argv: [...program.argv, ...words]
})

export const C_SOURCES = /\.(?:c|cc|cpp|cxx|c\+\+|cu|hip|mm|h|hh|hpp|hxx|cuh|inc|inl|ipp|tpp)$/i
export const JAVASCRIPT_SOURCES = /\.[cm]?[jt]sx?$/
