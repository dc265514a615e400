const MIB = 2 ** 20

/** Input past a limit is refused and reported as a gap, unless its comment says otherwise. docs/security.md lists them. */
export const LIMITS = {
  /** The largest artifact that is downloaded without being named in `artifacts`. */
  defaultArtifactBytes: 50 * MIB,
  artifactBytes: 512 * MIB,
  unpackedBytes: 2048 * MIB,
  archiveEntries: 50_000,
  xmlBytes: 256 * MIB,
  xmlDepth: 100,
  xmlElements: 3_000_000,
  /** The longest tag, or text outside outputs and messages. The parser needs 32 bytes for each such character. */
  xmlLooseChars: 4 * MIB,
  logBytes: 4096 * MIB,
  /** A hash stands for the middle of a longer line. */
  lineChars: 4096,
  /** A log with a longer line is refused. */
  longestLineChars: 64 * MIB,
  /** Further passes in one log are counted, and not kept by name. */
  namedPasses: 100_000,
  /** The same for the local logs of `compare` and `export`, which count every pass. */
  countedPasses: 2_000_000,
  failuresPerLog: 100_000,
  /** Different signs of failure outside the tests of one step. A step with more is never excused. */
  signsPerStep: 2000,
  stepsPerLog: 10_000,
  /** How often a log may start a test program. */
  sessionsPerLog: 500_000,
  digestBytes: 256 * MIB
} as const

export const mebibytes = (bytes: number): string => `${Math.ceil(bytes / MIB).toLocaleString('en-US')} MiB`
