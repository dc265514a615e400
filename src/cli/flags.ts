export interface Flag {
  /** What its value is called in the help. A flag without a value is a switch. */
  value?: string
  /** It may be given several times. */
  repeats?: boolean
  /** It is listed among the options for GitHub. */
  github?: boolean
  help: string
}

/** Every flag of the command line. `catalog.ts` says which command takes which. */
// prettier-ignore
export const FLAGS = {
  json: { help: 'print JSON in place of text' },
  html: { value: 'file', help: 'also write one self-contained page' },
  'fail-on': { value: 'outcome', help: 'exit 1 from this outcome on: excused, rerun-needed or blocking' },
  config: { value: 'file', help: 'known issues, patterns and thresholds' },
  base: { value: 'path', repeats: true, help: 'add a base run to local files; repeat it, oldest first' },
  quarantine: { value: 'file', repeats: true, help: 'a list of quarantined tests, to find those that pass again' },

  'dump-after': { value: 'time', help: 'attach a debugger to a test that makes no progress for this long' },
  stall: { value: 'time', help: 'stop a test that makes no progress for this long, and go on with the rest' },
  retries: { value: 'n', help: 'run a failed test again, up to this many times' },
  filtered: { help: 'for a command that picks tests by name: ignore shards, and fail if no test passes' },
  'excuse-known': { help: 'exit 0 if the command ran to its end and every failure is a known issue' },
  job: { value: 'name', help: "the job's name, for known issues that name a lane" },
  report: { value: 'file', help: 'write the JSON report' },
  test: { value: 'name', repeats: true, help: 'the test that fails; for quarantine, a test to set aside, with * for any text' },
  suspect: { value: 'name', repeats: true, help: 'an earlier test to try first, as a triage names it' },
  rounds: { value: 'n', help: 'the most rounds to run; for bisect, the most without any failure (100; 400 with --provoke)' },
  reset: { value: 'shell', help: 'run this before each launch of the tests, as to clear a cache' },
  good: { value: 'rev', help: 'a commit from before the failure' },
  bad: { value: 'rev', help: 'a commit with the failure (HEAD)' },
  build: { value: 'shell', help: 'run this once on each commit; if it fails, the commit is skipped' },
  confidence: { value: 'percent', help: 'how sure the answer must be (99)' },

  budget: { value: 'time', help: 'start no round that would end after this long (5m with --changed)' },
  shards: { value: 'n', help: 'divide the tests into this many shards, and run them side by side' },
  shuffle: { value: 'random|seed', help: 'run the tests in a new order each round, or in that of a seed' },
  load: { help: 'keep every core busy meanwhile' },
  'one-core': { help: 'run the tests on a single core' },
  provoke: { help: 'look for the conditions under which the command fails most often' },
  changed: { value: 'rev', help: 'repeat only the tests added or edited since then, and exit 1 if one fails' },

  file: { value: 'file', help: "the file to edit: a test_categories.yaml, or flake-triage's config file" },
  write: { help: 'make the edit, and not only show it' },
  ticket: { value: 'text', help: 'where the fix is tracked; a known issue and --test need one' },
  gpu: { value: 'family', help: 'the GPU family for --test (that of the logs) or --probe' },
  os: { value: 'system', help: 'the system for --test (that of the logs) or --probe' },
  lift: { value: 'ticket', help: "remove this ticket's entries" },
  probe: { help: 'print the filter that runs just the quarantined tests' },
  expiry: { value: 'date', help: 'the last day of a known issue, as YYYY-MM-DD (in 30 days)' },

  workflow: { value: 'file', repeats: true, github: true, help: 'only this workflow, such as ci.yml' },
  branch: { value: 'name', github: true, help: 'the branch to read (the default branch)' },
  'history-runs': { value: 'n', github: true, help: 'how many runs to look at (60)' },
  'history-pulls': { value: 'glob', github: true, help: 'read pull requests from branches with such names, such as bump-*' },
  tickets: { github: true, help: 'show which tickets it would open, update and close' },
  save: { value: 'dir', github: true, help: 'keep the evidence, to triage it offline' },
  logs: { value: 'failed|all', github: true, help: 'which job logs to read (failed; for export, all)' },
  artifacts: { value: 'glob', repeats: true, github: true, help: 'artifacts to read (small ones that look like test results)' },
  'baseline-runs': { value: 'n', github: true, help: 'base runs to compare with (5)' },
  'baseline-workflows': { value: 'file', repeats: true, github: true, help: "take base runs from this workflow (the run's own)" },
  'baseline-repository': { value: 'owner/name', github: true, help: 'take base runs from another repository' },
  'no-digests': { github: true, help: 'read base runs from their logs only' },
  'max-requests': { value: 'n', github: true, help: 'the budget of API requests (200)' },
  'max-minutes': { value: 'n', github: true, help: 'the time allowed (10)' },
  'api-url': { value: 'url', github: true, help: 'for GitHub Enterprise Server; or set GITHUB_API_URL' }
} as const satisfies Record<string, Flag>

export type FlagName = keyof typeof FLAGS

export const FLAG_NAMES = Object.keys(FLAGS) as FlagName[]

type ValueOf<F> = F extends { repeats: true } ? string[] : F extends { value: string } ? string : true

/** The flags that the user gave, by their names on the command line. */
export type Flags = { [Name in FlagName]?: ValueOf<(typeof FLAGS)[Name]> }

/** The flags that say what to fetch of a run. */
export const FETCH_FLAGS: FlagName[] = [
  'logs',
  'artifacts',
  'baseline-runs',
  'baseline-workflows',
  'baseline-repository'
]

/** The flags that pick the runs of a branch. */
export const BRANCH_FLAGS: FlagName[] = ['workflow', 'branch', 'history-runs', 'history-pulls']

/** The flags that say how to reach GitHub, and how much to ask of it. */
export const API_FLAGS: FlagName[] = ['no-digests', 'max-requests', 'max-minutes', 'api-url']
