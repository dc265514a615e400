import parse from 'shell-quote/parse.js'

/** One simple command, or one pipeline, of a step's shell script. */
export interface ScriptCommand {
  words: string[]
  /** The operator between it and the next command; `;` also stands for the end of a line. */
  joinedBy: ';' | '&&' | '||' | '&'
  /** Whether the shell ends the script when it fails, as under `set -e`. */
  stopsScript: boolean
  /** Whether it stands in a loop. */
  inLoop: boolean
  /** The branches of `if` statements that it stands in, each as the statement's number and its own. */
  branches: [statement: number, branch: number][]
}

const JOINS: Record<string, ScriptCommand['joinedBy']> = { ';': ';', ';;': ';', '&&': '&&', '||': '||', '&': '&' }

function splitCommands(script: string[]): Pick<ScriptCommand, 'words' | 'joinedBy'>[] {
  const lines = script
    .join('\n')
    .replace(/<<-? ?['"]?(\w+)['"]?[^]*?\n\s*\1$/gm, '')
    .replace(/[\\`]\n|(?<=&&|\|)\s*\n/g, ' ')
    // Substitutions and redirections such as 2>&1 hold operators that do not join commands.
    .replace(/\$\{[^}\n]*\}+|\$\([^()\n]*\)|\$\{/g, 'VALUE')
    .replace(/\d?>&\d|&>/g, ' ')
    .split('\n')
  return lines.flatMap(line => {
    const commands: Pick<ScriptCommand, 'words' | 'joinedBy'>[] = []
    let words: string[] = []
    for (const token of [...parse(line, name => `$${name}`), { op: ';' }]) {
      const joinedBy = typeof token === 'object' && 'op' in token ? JOINS[token.op] : undefined
      if (typeof token === 'string') words.push(token)
      else if ('pattern' in token) words.push(token.pattern)
      if (joinedBy && words.length > 0) commands.push({ words, joinedBy })
      if (joinedBy) words = []
    }
    return commands
  })
}

/** The commands of a step's script, in order. `shell` is the step's shell as its log gives it. */
export function commandsOf(script: string[], shell: string): ScriptCommand[] {
  let stopsOnError = / -\w*e/.test(shell) && !/pwsh|powershell|cmd/i.test(shell)
  let loops = 0
  let statements = 0
  const branches: ScriptCommand['branches'] = []
  return splitCommands(script).flatMap(({ words: all, joinedBy }) => {
    const [keyword = '', flags = ''] = all
    if (keyword === 'set' && /^[-+]\w*e/.test(flags)) stopsOnError = flags.startsWith('-')
    if (/^(?:for|while|until)$/.test(keyword)) loops++
    if (keyword === 'done') loops--
    if (keyword === 'if') branches.push([++statements, 0])
    if (keyword === 'else' || keyword === 'elif')
      branches.push([branches.at(-1)?.[0] ?? 0, (branches.pop()?.[1] ?? 0) + 1])
    if (keyword === 'fi') branches.pop()
    const isCondition = /^(?:if|elif|while|until|!)$/.test(keyword)
    const words = all.slice(
      Math.max(
        0,
        all.findIndex(word => !/^(?:if|elif|then|else|do|while|until|time|[!{]|\w+=.*)$/.test(word))
      )
    )
    return [
      {
        words,
        joinedBy,
        stopsScript: stopsOnError && !isCondition && joinedBy === ';',
        inLoop: loops > 0,
        branches: [...branches]
      }
    ]
  })
}
