import type { Arguments } from './arguments.ts'
import { API_FLAGS, BRANCH_FLAGS, FETCH_FLAGS, type FlagName } from './flags.ts'

export interface CommandSpec {
  name: string
  /** What follows the name and the flags, as the help shows it. */
  operands: string
  /** One line for the list of commands. */
  summary: string
  /** More about the command, for its help. */
  details: string
  flags: FlagName[]
  /** Its operands are another program's command line. */
  wrapsCommand?: boolean
  /** Whether the command's name is also a likely name for a folder of results, so that the word may mean the folder. */
  mayBeFolder?: boolean
  /** Each follows the word `flake-triage`. */
  examples: string[]
  /** Imports the command's code, so that no other command pays for it at start-up. It returns the exit code. */
  load(): Promise<(args: Arguments) => Promise<number>>
}

/** What runs when no command is named. */
export const TRIAGE: CommandSpec = {
  name: 'a triage',
  operands: '<URL | saved run | file or folder...>',
  summary: 'flake-triage tells real regressions from flakes, hangs, slow runners and outages.',
  details:
    'Give it the URL of a run or a pull request, a run kept with --save, or logs and reports. Each file or folder is one attempt, oldest first, and - is standard input.',
  flags: ['json', 'html', 'fail-on', 'config', 'base', 'save', ...FETCH_FLAGS, ...API_FLAGS],
  examples: [
    'https://github.com/acme/libs/pull/77',
    'https://github.com/acme/libs/actions/runs/123 --save run-123 --html run.html',
    'first-try.log second-try.log --base main.log',
    'build/reports --json --fail-on blocking'
  ],
  load: async () => (await import('./commands/triage.ts')).triageCommand
}

export const COMMANDS: CommandSpec[] = [
  {
    name: 'run',
    operands: '-- <command...>',
    summary: 'run tests, print the stacks of a hang, and go on after it',
    details: "The command's output and exit code pass through. No test is stopped unless --stall is given.",
    flags: ['dump-after', 'stall', 'retries', 'reset', 'filtered', 'excuse-known', 'job', 'report', 'config'],
    wrapsCommand: true,
    mayBeFolder: true,
    examples: ['run -- ./ci/test.sh', 'run --stall 10m --retries 2 -- ./build/tests'],
    load: async () => (await import('./commands/run.ts')).runCommand
  },
  {
    name: 'isolate',
    operands: '--test <name> -- <command...>',
    summary: 'find the earlier tests that make a test fail',
    details: 'Give it the whole test command under which the test fails.',
    flags: ['test', 'suspect', 'reset', 'stall', 'json'],
    wrapsCommand: true,
    mayBeFolder: true,
    examples: ['isolate --test Kiln.Cools -- ./build/tests'],
    load: async () => (await import('./commands/isolate.ts')).isolateCommand
  },
  {
    name: 'stress',
    operands: '<before> [after]',
    summary: 'run tests until their failure rate, or a fix, is settled',
    details: 'Each side is one shell command, in quotes. Two sides take turns.',
    flags: [
      'rounds',
      'budget',
      'reset',
      'shards',
      'shuffle',
      'load',
      'one-core',
      'provoke',
      'changed',
      'dump-after',
      'stall',
      'json'
    ],
    mayBeFolder: true,
    examples: [
      'stress ./build/tests',
      "stress --shards 4 --reset 'rm -rf cache' './old/tests' './new/tests'",
      'stress --provoke ./build/tests',
      'stress --changed origin/main ./build/tests'
    ],
    load: async () => (await import('./commands/stress.ts')).stressCommand
  },
  {
    name: 'bisect',
    operands: '--good <rev> -- <command...>',
    summary: 'find the commit behind a failure, a hang or a flake',
    details:
      'It builds and runs in a work tree of its own. Exit code 125 skips a commit. After an interruption, the same command goes on.',
    flags: ['good', 'bad', 'build', 'test', 'reset', 'stall', 'confidence', 'rounds', 'json'],
    wrapsCommand: true,
    mayBeFolder: true,
    examples: [
      'bisect --good v1.4 -- ./ci/test.sh',
      "bisect --good v1.4 --build 'make -j8' --test Kiln.Cools -- ./build/tests"
    ],
    load: async () => (await import('./commands/bisect.ts')).bisectCommand
  },
  {
    name: 'quarantine',
    operands: '<input...> --file <file>',
    summary: 'set hangs and flakes aside, or lift them, and show the effect',
    details:
      'The input is that of a triage: a URL, a saved run, or logs and reports. Only --test sets a steady failure aside. --lift and --probe need no input.',
    flags: [
      'file',
      'write',
      'ticket',
      'expiry',
      'test',
      'gpu',
      'os',
      'lift',
      'probe',
      'json',
      'config',
      'base',
      ...FETCH_FLAGS,
      ...API_FLAGS
    ],
    mayBeFolder: true,
    examples: [
      'quarantine https://github.com/acme/libs/actions/runs/123 --file test/test_categories.yaml',
      'quarantine first-try.log second-try.log --file .github/flake-triage.yml --ticket 42 --write',
      "quarantine job.log --file test_categories.yaml --test 'Gemm.Large/*' --ticket 42",
      'quarantine --file test_categories.yaml --probe --gpu "$FAMILY" --os linux',
      'quarantine --file test_categories.yaml --lift 42 --write'
    ],
    load: async () => (await import('./commands/quarantine.ts')).quarantineCommand
  },
  {
    name: 'history',
    operands: '<owner/name>',
    summary: 'list the flakiest tests, sickest hosts and stale quarantines',
    details: "It reads the latest runs of a repository's branch.",
    flags: [
      'json',
      'html',
      'config',
      'quarantine',
      'tickets',
      'write',
      ...BRANCH_FLAGS,
      'logs',
      'artifacts',
      ...API_FLAGS
    ],
    examples: ['history acme/libs --workflow ci.yml --html history.html'],
    load: async () => (await import('./commands/history.ts')).historyCommand
  },
  {
    name: 'compare',
    operands: '<before> <after>',
    summary: 'tell from two sets of results whether a fix worked',
    details: 'Each side is a file, a folder or a saved run. Put many runs of one side in a folder.',
    flags: ['json', 'config'],
    examples: ['compare runs-before runs-after'],
    load: async () => (await import('./commands/compare.ts')).compareCommand
  },
  {
    name: 'export',
    operands: '<source...>',
    summary: 'print one line of JSON for each test result',
    details: 'A source is a repository as owner/name, the URL of a run, a saved run, or logs and reports.',
    flags: ['json', 'config', ...BRANCH_FLAGS, 'logs', 'artifacts', ...API_FLAGS],
    examples: ['export acme/libs --history-runs 10 > tests.ndjson'],
    load: async () => (await import('./commands/export.ts')).exportCommand
  }
]
