import parse from 'shell-quote/parse.js'

/** One simple command of a shell script, with any keywords before it. */
export interface SimpleCommand {
  words: string[]
  /** The operator between it and the next command; `;` also stands for the end of a line. */
  joinedBy: ';' | ';;' | '&&' | '||' | '&' | '|'
}

/** Stands for a command substitution. */
export const COMMAND_OUTPUT = 'OUTPUT'

const JOINS: readonly string[] = [';', ';;', '&&', '||', '&', '|']
const HERE_DOCUMENT = /^(.{0,300}?)<<-? ?['"]?(\w+)['"]?.*\n([^]*?)\n\s*\2$/gm
const SHELL = /(?:^|\/)(?:ba|z)?sh$/
/** A script that a shell gets from another command, as in `bash <(curl URL)` or `curl URL | bash`. */
const FETCHED_SCRIPT = /\b(?:ba)?sh <\(([^()\n]{1,500})\)|\b(?:curl|wget) ([^|\n;&]{1,500})\| *(?:ba)?sh\b(?: -s)?/g
/** A line ends at a line break that is outside quotes. */
const LINE = /(?:(?<!\S)#.*|\\.|'[^']*'|"(?:\\[^]|[^"\\])*"|.)+/g

/** A here-document is data, unless it is given to a shell. */
const inlineHereDocument = (_: string, command: string, _mark: string, body: string): string =>
  command.split(' ').some(word => SHELL.test(word)) ? `${command} -c '${body.replaceAll("'", '"')}'` : command

/** A fetched script is known by its host and file name, or else by the last word of the command that prints it. */
function nameFetchedScript(_: string, substituted: string | undefined, piped: string | undefined): string {
  const source = (substituted ?? piped ?? '').trim()
  const [, host, file = ''] = /:\/\/([\w.-]+)(?:[^\s'"]*\/([\w.-]*))?/.exec(source) ?? []
  return `bash ${host ? `${host}-${file}` : source.split(' ').at(-1)}`
}

export function splitCommands(script: string): SimpleCommand[] {
  const text = script
    .replace(HERE_DOCUMENT, inlineHereDocument)
    .replace(/[\\`]\n|(?<=&&|\|)\s*\n/g, ' ')
    .replace(FETCHED_SCRIPT, nameFetchedScript)
    // Substitutions and redirections such as 2>&1 hold operators that do not join commands.
    .replace(/\$\([^()\n]*\)/g, COMMAND_OUTPUT)
    .replace(/\$\{[^}\n]*\}+|\$\{/g, 'VALUE')
    .replace(/\d?>&\d|&>/g, ' ')
    .replace(/^[ \t]*(?:function )?([\w-]+) ?\(\)\s*\{|^[ \t]*function ([\w-]+) \{/gm, 'function $1$2; {')
    .replace(/^[ \t]*[^\s()|]+(?: ?\| ?[^\s()|]+)*\)(?=\s)/gm, '')
  return (text.match(LINE) ?? []).flatMap(line => {
    const commands: SimpleCommand[] = []
    let words: string[] = []
    for (const token of [...parse(line, name => `$${name}`), { op: ';' }]) {
      if (typeof token === 'string') words.push(token)
      else if ('pattern' in token) words.push(token.pattern)
      else if ('op' in token && JOINS.includes(token.op)) {
        const joinedBy = token.op as SimpleCommand['joinedBy']
        if (words.length > 0 || joinedBy === ';;') commands.push({ words, joinedBy })
        words = []
      }
    }
    return commands
  })
}

/** The script that a command hands to another shell, as in `docker run image bash -ec '...'`, and that shell's options. */
export function innerScriptOf(words: string[]): { script: string; shell: string } | undefined {
  const shellAt = words.findIndex(word => SHELL.test(word))
  const optionAt = words.findIndex((word, at) => at > shellAt && /^-[a-z]*c[a-z]*$/.test(word))
  const script = words[optionAt + 1]
  if (shellAt < 0 || optionAt < 0 || script === undefined) return undefined
  return { script, shell: words.slice(shellAt, optionAt + 1).join(' ') }
}

const MOST_COMMANDS = 2000

/** Puts the body of each shell function in the place of its calls. */
export function withFunctionsInlined(commands: SimpleCommand[]): SimpleCommand[] {
  const bodies = new Map<string, SimpleCommand[]>()
  const inlined: SimpleCommand[] = []
  let body: SimpleCommand[] | undefined
  let depth = 0
  for (const command of commands) {
    const [first = '', name = ''] = command.words
    const target = body ?? inlined
    if (first === 'function' && !body) {
      bodies.set(name, (body = []))
      continue
    }
    const called = target.length < MOST_COMMANDS ? bodies.get(first) : undefined
    // The last command of a body is its closing brace.
    const calledCommands = called?.slice(0, -1) ?? [command]
    const last = calledCommands.pop()
    if (last) target.push(...calledCommands, { ...last, joinedBy: command.joinedBy })
    if (body) depth += Number(command.words.includes('{')) - Number(first === '}')
    if (depth === 0) body = undefined
  }
  return inlined
}
