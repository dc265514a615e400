import { innerScriptOf, splitCommands, withFunctionsInlined, type SimpleCommand } from './split.ts'

/** A branch of an `if` or `case` statement: the statement's number, and its own. */
type Branch = [statement: number, branch: number]

/** One command of a step's shell script, without the keywords and wrappers before it. */
export interface ScriptCommand extends SimpleCommand {
  /** Whether the shell ends the script when it fails, as under `set -e`. */
  stopsOnError: boolean
  /** Set if its result only picks a branch. A `negated` condition takes the first branch when it fails. */
  condition?: 'plain' | 'negated'
  /** Whether `!` stands before it. */
  negated: boolean
  /** Whether `|| true` follows it. */
  mayFail: boolean
  inLoop: boolean
  branches: Branch[]
}

/** Words that come before the program that a command is about. */
const PREFIX = /^(?:if|elif|then|else|do|while|until|time|env|sudo|exec|xargs|timeout|nice|[!{]|\w+=.*|-.*|\d+[smh]?)$/s
const MOST_NESTING = 3

/** Follows the statements that a command opens, continues or closes. */
class Statements {
  loops = 0
  readonly branches: Branch[] = []

  constructor(private readonly numbering: { last: number }) {}

  enter(words: string[]): void {
    const keyword = words.find(word => !/^(?:then|do|\{)$/.test(word)) ?? ''
    if (/^(?:for|while|until)$/.test(keyword)) this.loops++
    if (keyword === 'done') this.loops--
    if (keyword === 'if' || keyword === 'case') this.branches.push([++this.numbering.last, 0])
    if (keyword === 'else' || keyword === 'elif') this.nextBranch()
    if (keyword === 'fi' || keyword === 'esac') this.branches.pop()
  }

  nextBranch(): void {
    const [statement = 0, branch = 0] = this.branches.pop() ?? []
    this.branches.push([statement, branch + 1])
  }
}

function conditionOf(keywords: string[]): ScriptCommand['condition'] {
  if (!keywords.some(word => /^(?:if|elif|while|until)$/.test(word))) return undefined
  return keywords.includes('!') ? 'negated' : 'plain'
}

function readScript(script: string, shell: string, numbering: { last: number }, nesting: number): ScriptCommand[] {
  let stopsOnError = / -[a-z]*e/.test(shell) && !/pwsh|powershell|cmd/i.test(shell)
  const statements = new Statements(numbering)
  const commands = withFunctionsInlined(splitCommands(script))
  return commands.flatMap(({ words: all, joinedBy }, index) => {
    const setting = all[0] === 'set' && all.find(word => /^[-+][a-z]*e[a-z]*$/.test(word))
    if (setting) stopsOnError = setting.startsWith('-')
    else if (all[0] === 'set' && all.includes('errexit')) stopsOnError = all.includes('-o')
    statements.enter(all)
    const programAt = Math.max(
      0,
      all.findIndex(word => !PREFIX.test(word))
    )
    const command: ScriptCommand = {
      words: all.slice(programAt),
      joinedBy: joinedBy === ';;' ? ';' : joinedBy,
      stopsOnError,
      condition: conditionOf(all.slice(0, programAt)),
      negated: all.slice(0, programAt).includes('!'),
      mayFail: joinedBy === '||' && /^(?:true|:)$/.test(commands[index + 1]?.words[0] ?? ''),
      inLoop: statements.loops > 0,
      branches: [...statements.branches]
    }
    if (joinedBy === ';;') statements.nextBranch()
    const inner = nesting < MOST_NESTING && innerScriptOf(all)
    if (!inner) return all.length > 0 ? [command] : []
    return nestedIn(command, readScript(inner.script, inner.shell, numbering, nesting + 1))
  })
}

/** A script inside a command takes that command's place, and its last command decides how it ends. */
const nestedIn = (outer: ScriptCommand, inner: ScriptCommand[]): ScriptCommand[] =>
  inner.map((command, index) =>
    index === inner.length - 1
      ? { ...outer, words: command.words }
      : { ...command, inLoop: outer.inLoop || command.inLoop, branches: [...outer.branches, ...command.branches] }
  )

/** The commands of a step's script, in order. `shell` is the step's shell as its log gives it. */
export const commandsOf = (script: string[], shell: string): ScriptCommand[] =>
  readScript(script.join('\n'), shell, { last: 0 }, 0)
