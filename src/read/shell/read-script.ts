import * as bash from 'unbash'
import { launchedBy, programOf } from './launchers.ts'
import { argvOf, optionsAfter, type Assignment, type Branch, type Command, type Script } from './script.ts'
import { computed, textOf, valueOf, variablesIn, withArguments, wordOf, type Word } from './words.ts'

/** Gives the script that a command is known to stand for, such as a package's script. */
export type Expand = (command: Command, read: (text: string) => Script) => Script | undefined

/** Functions may call themselves, and each other many times. */
const MOST_NESTING = 200
const MOST_NODES = 20_000
const SHELL = /^(?:ba|da|z)?sh$/
const UNREADABLE: Script = { kind: 'unreadable' }

interface Place {
  functions: Map<string, bash.SyntaxNode>
  /** The arguments of the function that is being called. */
  args?: Word[]
  isMuted: boolean
  isInTrap?: boolean
  depth: number
  budget: { nodes: number }
  expand?: Expand
}

const sequence = (parts: Script[]): Script => (parts.length === 1 && parts[0]) || { kind: 'sequence', parts }

/** `! a` as a condition is `a` with the branches swapped. */
function branch(
  condition: Script,
  onSuccess: Script | undefined,
  onFailure: Script | undefined,
  isList = false
): Branch {
  if (isList || condition.kind !== 'pipeline' || !condition.negated)
    return { kind: 'branch', condition, onSuccess, onFailure, isList }
  return branch({ ...condition, negated: false }, onFailure, onSuccess)
}

/** Runs each script only if the one before it succeeded, as `a && b && c` does. */
export const allInTurn = (scripts: Script[]): Script =>
  scripts.reduce((left, right) => branch(left, right, undefined, true))

/** The scripts of the substitutions anywhere in a node's words. */
function substitutionsIn(node: bash.SyntaxNode, place: Place): Script[] {
  if (node.type === 'Script') return [{ kind: 'subshell', body: convert(node, { ...place, isMuted: true }) }]
  const found: Script[] = []
  bash.forEachChild(node, child => found.push(...substitutionsIn(child, place)))
  return found
}

const mutes = (redirects: readonly bash.Redirection[]): boolean =>
  redirects.some(redirect => {
    if (redirect.type !== 'Redirect' || !/^&?>[>|]?$/.test(redirect.operator)) return false
    const { descriptor, target } = redirect
    const isOutput = !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1)
    return isOutput && !/^\/dev\/std/.test(target?.value ?? '')
  })

const wordsOf = (word: bash.Word, { args }: Place): Word[] =>
  args ? withArguments(wordOf(word), args) : [wordOf(word)]

const assignmentOf = ({ name, value, append, text }: bash.Assignment, place: Place): Assignment => ({
  name,
  value: value.type === 'Word' && !append ? wordsOf(value, place).flat() : [computed(text)]
})

/** The script that a command hands to another shell, as in `docker run image bash -ec '…'` or a here-document. */
function innerShell(argv: string[], { redirects }: bash.Command, place: Place): Script | undefined {
  const [shell, ...args] = launchedBy(argv).find(([program = '']) => SHELL.test(programOf(program))) ?? []
  // xargs starts the shell many times, and may stop at a failure.
  if (!shell || argv.includes('xargs')) return undefined
  const optionAt = args.findIndex(word => /^-[a-z]*c[a-z]*$/.test(word))
  const document = redirects.find(redirect => redirect.type === 'HereDoc')?.body.text
  const text = optionAt < 0 ? document : args.slice(optionAt + 1).find(word => !/^(?:-|pipefail$)/.test(word))
  if (text === undefined) return undefined
  return { kind: 'shell', options: optionsAfter(args), body: parse(text, { ...place, args: undefined }) }
}

function simpleCommand(node: bash.Command, outer: Place): Script {
  const place = { ...outer, isMuted: outer.isMuted || mutes(node.redirects) }
  const operands = [node.name ?? [], node.args].flat()
  const assignments = [...node.prefix, ...operands].filter(item => item.type === 'Assignment')
  const command: Command = {
    kind: 'command',
    words: operands.flatMap(item =>
      item.type === 'Word' ? wordsOf(item, place) : [[`${item.name}=`, ...assignmentOf(item, place).value]]
    ),
    assignments: assignments.map(item => assignmentOf(item, place)),
    substitutions: substitutionsIn(node, place),
    isMuted: place.isMuted,
    isInTrap: place.isInTrap
  }
  const argv = argvOf(command)
  // Like a job in the background, a trap runs whatever fails after it, and may give the script its result.
  if (argv[0] === 'trap' && /^[^-]/.test(argv[1] ?? ''))
    return { kind: 'background', body: parse(argv[1] ?? '', { ...place, args: undefined, isInTrap: true }) }
  const called = place.functions.get(argv[0] ?? '')
  const inner: Script | undefined = called
    ? { kind: 'function', body: convert(called, { ...place, args: command.words.slice(1) }) }
    : (innerShell(argv, node, place) ?? place.expand?.(command, text => parse(text, { ...place, args: undefined })))
  return inner ? sequence([...command.substitutions, inner]) : command
}

/** Syntax that tests or lists words, as the command of a program with the name of its keyword. */
function keywordCommand(keyword: string, nodes: readonly bash.SyntaxNode[], place: Place): Command {
  const words: Word[] = [[keyword]]
  function collect(node: bash.SyntaxNode): void {
    if (node.type === 'TestUnary' || node.type === 'TestBinary') words.push([node.operator])
    if (node.type === 'Word') words.push(...wordsOf(node, place))
    else bash.forEachChild(node, collect)
  }
  nodes.forEach(collect)
  const substitutions = nodes.flatMap(node => substitutionsIn(node, place))
  return { kind: 'command', words, assignments: [], substitutions, isMuted: place.isMuted }
}

function arithmetic(node: bash.ArithmeticCommand, place: Place): Command {
  const value = [computed(node.body)]
  const changed = /\+\+|--|[^=!<>]=(?!=)/.test(node.body) ? variablesIn(node.body) : []
  const assignments = changed.map(name => ({ name, value }))
  return { ...keywordCommand('((', [node], place), words: [['(('], value], assignments }
}

function convert(node: bash.SyntaxNode, outer: Place): Script {
  const place = { ...outer, depth: outer.depth + 1 }
  if (place.depth > MOST_NESTING || place.budget.nodes-- <= 0) return UNREADABLE
  const of = (child: bash.SyntaxNode): Script => convert(child, place)
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? UNREADABLE : sequence(node.commands.map(of))
    case 'CompoundList':
      return sequence(node.commands.map(of))
    case 'Statement':
      return node.background ? { kind: 'background', body: of(node.command) } : of(node.command)
    case 'Command':
      return simpleCommand(node, place)
    case 'Redirected':
      return sequence([
        ...node.redirects.flatMap(redirect => substitutionsIn(redirect, place)),
        convert(node.command, { ...place, isMuted: place.isMuted || mutes(node.redirects) })
      ])
    case 'Pipeline': {
      const negated = node.prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1
      return { kind: 'pipeline', stages: node.commands.map(of), negated }
    }
    case 'AndOr':
      return node.commands
        .map(of)
        .reduce((left, right, index) =>
          node.operators[index - 1] === '&&'
            ? branch(left, right, undefined, true)
            : branch(left, undefined, right, true)
        )
    case 'If': {
      const arms = [node, ...node.elif].map(({ clause, then }) => [of(clause), of(then)] as const)
      return (
        arms.reduceRight((rest, [clause, then]) => branch(clause, then, rest), node.else && of(node.else)) ?? UNREADABLE
      )
    }
    case 'Case': {
      if (node.items.some(({ terminator = ';;' }) => terminator !== ';;')) return UNREADABLE
      const arms = node.items.map(({ body }) => [keywordCommand('case', [node.word], place), of(body)] as const)
      return arms.reduceRight<Script>((rest, [test, body]) => branch(test, body, rest), sequence([]))
    }
    case 'For':
      return sequence([
        ...(node.wordlist ?? []).flatMap(word => substitutionsIn(word, place)),
        { kind: 'loop', body: of(node.body) }
      ])
    case 'ArithmeticFor':
      return { kind: 'loop', body: of(node.body) }
    case 'While': {
      const [clause, body] = [of(node.clause), of(node.body)]
      const leave = keywordCommand('break', [], place)
      return { kind: 'loop', body: node.kind === 'while' ? branch(clause, body, leave) : branch(clause, leave, body) }
    }
    case 'Function':
      place.functions.set(node.name.value, node.body)
      return sequence([])
    case 'Subshell':
      return { kind: 'subshell', body: of(node.body) }
    case 'BraceGroup':
      return of(node.body)
    case 'TestCommand':
      return keywordCommand('[[', [node.expression], place)
    case 'ArithmeticCommand':
      return arithmetic(node, place)
    default:
      return UNREADABLE
  }
}

const parse = (text: string, place: Place): Script => convert(bash.parse(text), place)

/** Reads a Bash or POSIX script. The bodies of functions and of inner shells stand in the place of their calls. */
export const readScript = (text: string, expand?: Expand): Script =>
  parse(text, { functions: new Map(), isMuted: false, depth: 0, budget: { nodes: MOST_NODES }, expand })

/** The one command of a script, after any `cd` that leads to it. Undefined if it takes a shell to run. */
export function plainCallOf(text: string): { folders: string[]; words: string[] } | undefined {
  const { commands, errors } = bash.parse(text)
  const node = commands[0]?.command
  if (!node || errors?.length || commands.length > 1 || commands[0]?.background || text.includes('~')) return undefined
  const isChain = node.type === 'AndOr' && node.operators.every(operator => operator === '&&')
  const calls = (isChain ? node.commands : [node]).map(callWordsOf)
  const words = calls.pop()
  const folders = calls.flatMap(([program, folder = '-', another] = []) =>
    program === 'cd' && !folder.startsWith('-') && another === undefined ? folder : []
  )
  return words && folders.length === calls.length ? { folders, words } : undefined
}

/** A command's words, with each assignment as one. Undefined if it has a redirection, or a word that a shell expands. */
function callWordsOf(node: bash.SyntaxNode): string[] | undefined {
  if (node.type !== 'Command' || node.redirects.length > 0) return undefined
  const words = [...node.prefix, node.name ?? [], node.args].flat().map(item => {
    if (item.type === 'Word') return valueOf(wordOf(item), new Map())
    const isPlain = item.type === 'Assignment' && item.value.type === 'Word' && !item.append
    return isPlain ? valueOf([`${item.name}=`, ...wordOf(item.value)], new Map()) : undefined
  })
  return words.every(word => word !== undefined) ? words : undefined
}

/** The words of a script that is one command and needs no shell: it has no expansion, assignment or redirection. */
export function plainWordsOf(text: string): string[] | undefined {
  const {
    commands: [statement, another],
    errors
  } = bash.parse(text)
  const command = statement?.command
  if (errors?.length || another || statement?.background || command?.type !== 'Command') return undefined
  const words = [command.name ?? [], command.args]
    .flat()
    .map(word => (word.type === 'Word' ? wordOf(word) : [computed(word.text)]))
  const isPlain =
    command.prefix.length + command.redirects.length === 0 && words.flat().every(piece => typeof piece === 'string')
  return isPlain && !text.includes('~') ? words.map(textOf) : undefined
}
