/** Finds the program that a command is about, behind the programs that only start it. */

interface Launcher {
  /** Matches the command's first words, with the program's bare name first. */
  pattern: RegExp
  /** Whether a word such as an image or a folder stands before the program that it starts. */
  takesOperand?: boolean
  example: string
}

/** Each starts one program and ends with that program's result. A test checks each example. */
// prettier-ignore
export const LAUNCHERS: readonly Launcher[] = [
  { pattern: /^(?:env|sudo|exec|time|timeout|nice|nohup|stdbuf|setsid|taskset|xargs|xvfb-run|dbus-run-session|valgrind|cross-env|c8|nyc)(?= )/, example: 'timeout -k 5 60 PROGRAM' },
  { pattern: /^cmake -E env(?= )/, example: 'cmake -E env A=1 PROGRAM' },
  { pattern: /^(?:npx|pnpx|bunx|uvx|(?:npm|pnpm|yarn|bundle|composer) (?:exec|dlx))(?= )/, example: 'bundle exec PROGRAM' },
  { pattern: /^(?:uv|poetry|pipenv|pdm|conda|mamba|micromamba|coverage) run(?= )/, example: 'uv run --frozen coverage run -m PROGRAM' },
  { pattern: /^(?:python[\d.]*|pypy\d?|py|\$\S+)(?: -[^m\s]\S*(?: [\w:]+)?)* -m(?= )/, example: 'python3 -W error -m PROGRAM' },
  { pattern: /^node(?: -\S+)*(?= \S*node_modules\/)/, example: 'node --no-warnings node_modules/.bin/PROGRAM' },
  { pattern: /^php(?: -\S+(?: \S+=\S+)?)*(?= \S*vendor\/bin\/)/, example: 'php -d memory_limit=1G vendor/bin/PROGRAM' },
  { pattern: /^(?:docker|podman)(?:[ -]compose)? (?:run|exec)(?= )/, takesOperand: true, example: 'docker run --rm -v a:b image PROGRAM' },
  { pattern: /^(?:npx (?:-\S+ )*|node )?\S*flake-triage(?:@\S*|\/dist\/cli\.js)? run(?: (?!-- )\S+)* --(?= )/, example: 'flake-triage run --stall 5m -- PROGRAM' }
]

/** A script, or a program that runs whatever a file of the project tells it to. Its arguments are no programs. */
const RUNS_ANYTHING = /\.(?:sh|bash|py|pl|rb|[cm]?js|ps1)$|^(?:g?make|tox|nox|just|task|rake|npm|yarn|pnpm|(?:ba)?sh)$/
const NO_PROGRAM = /^-|^\w+=|^\d[\d.,]*[smh]?$/

/** A program's name without its folder, and without the ending that it has on Windows or in a package. */
export const programOf = (word: string): string =>
  word.replace(/(?<=node_modules\/.*)\.[cm]?js$/, '').replace(/^.*[\\/]|\.(?:exe|cmd|bat)$/gi, '')

/** A command as one line to match patterns against. */
export const lineOf = ([program = '', ...args]: string[]): string =>
  [programOf(program), ...args].map(word => word.replace(/\s/g, '_')).join(' ')

/**
 * The commands that this one may stand for once its launchers are taken off, the likeliest first. There are several
 * where a word may be the value of a launcher's option, or the program.
 */
export function launchedBy(argv: string[]): string[][] {
  const line = lineOf(argv)
  const launcher = LAUNCHERS.findLast(({ pattern }) => pattern.test(line))
  if (!launcher) return [argv]
  const args = argv.slice(launcher.pattern.exec(line)?.[0].split(' ').length)
  const commands: string[][] = []
  let operands = launcher.takesOperand ? 1 : 0
  for (const [index, word] of args.entries()) {
    if (NO_PROGRAM.test(word)) continue
    const mayBeValue = /^-(?!m$|-$)[^=]*$/.test(args[index - 1] ?? '')
    const inner = launchedBy(args.slice(index))
    commands.push(...inner)
    const isLauncher = inner[0]?.length !== args.length - index
    if (isLauncher || RUNS_ANYTHING.test(programOf(word)) || (!mayBeValue && operands-- === 0)) break
  }
  return commands.length > 0 ? commands : [argv]
}
