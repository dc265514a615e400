import { parser } from '@lezer/python'

/** Reads the constants of a Python file without running it. */

type SyntaxNode = ReturnType<typeof parser.parse>['topNode']

const PUNCTUATION = /^(?:Comment|[,:()[\]{}])$/
const STRING = /^([ru]?)("""|'''|"|')([^]*)\2$/i

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = []
  for (let child = node.firstChild; child; child = child.nextSibling)
    if (!PUNCTUATION.test(child.name)) children.push(child)
  return children
}

const lineOf = ({ from }: SyntaxNode, text: string): number => text.slice(0, from).split('\n').length

function valueOf(node: SyntaxNode, text: string): unknown {
  const parts = (): unknown[] => childrenOf(node).map(child => valueOf(child, text))
  const [, prefix, , content] = (node.name === 'String' && STRING.exec(text.slice(node.from, node.to))) || []
  if (content !== undefined) return prefix?.toLowerCase() === 'r' ? content : content.replace(/\\(["'\\])/g, '$1')
  switch (node.name) {
    case 'ContinuedString':
      return parts().join('')
    case 'ParenthesizedExpression':
      return parts()[0]
    case 'ArrayExpression':
    case 'SetExpression':
    case 'TupleExpression':
      return parts()
    case 'DictionaryExpression':
      return Object.fromEntries(parts().flatMap((key, at, all) => (at % 2 === 0 ? [[String(key), all[at + 1]]] : [])))
    default:
      throw new Error(`line ${lineOf(node, text)} is no plain string, list, set or dictionary, and the file is not run`)
  }
}

/** The values that the top level of the file gives those of the names that it sets. Throws if one is worked out by code. */
export function pythonConstants(text: string, names: string[]): Map<string, unknown> {
  const constants = new Map<string, unknown>()
  const tree = parser.parse(text)
  tree.iterate({
    enter({ name: kind, node }) {
      const name = kind.endsWith('Statement') && /^\w+/.exec(text.slice(node.from, node.to))?.[0]
      if (!name || !names.includes(name)) return
      const [target, ...rest] = childrenOf(node)
      const isPlain = kind === 'AssignStatement' && target?.name === 'VariableName' && node.parent?.type.isTop
      constants.set(name, valueOf((isPlain && rest.at(-1)) || node, text))
    }
  })
  return constants
}
