import type { TestCommand, Word } from '../../read/tools/commands.ts'

/** A path in a runner's checkout, such as /home/runner/work/kiln/kiln/build. The second group is the part inside. */
const IN_CHECKOUT =
  /(?<=^|[=:;,])(?:[A-Za-z]:)?(?:[\\/][\w.-]+){0,6}?[\\/](?:work|_work|__w|a)[\\/]([\w.-]+)[\\/]\1(?=[\\/:;,]|$)([^:;,]*)/g

const partsOf = (path: string): string[] => path.split(/[\\/]/).filter(part => part !== '' && part !== '.')

/** Makes each checkout path in the text relative to a folder of the checkout. */
const relativeTo = (folder: string, text: string): string =>
  text.replace(IN_CHECKOUT, (_path, _name, inside: string) => {
    const [from, to] = [partsOf(folder), partsOf(inside)]
    while (from.length > 0 && from[0] === to[0]) [from, to].forEach(parts => parts.shift())
    return [...(from.length > 0 ? from.map(() => '..') : ['.']), ...to].join('/')
  })

/** Rewrites the paths of the runner's checkout, so that the command works from the root of any other checkout. */
export function fromCheckoutRoot(command: TestCommand): TestCommand {
  const folder = relativeTo('', command.folder ?? '.').replace(/^\.\//, '')
  if (/^(?:[\\/]|\w:)|\.\./.test(folder)) return command
  const rewrite = (word: Word): Word => (typeof word === 'string' ? relativeTo(folder, word) : word)
  const variables = Object.entries(command.variables ?? {}).map(
    ([name, value]) => [name, value === undefined ? value : [value].flat().map(rewrite)] as const
  )
  return {
    ...command,
    folder: folder === '.' ? undefined : folder,
    words: command.words.map(rewrite),
    variables: Object.fromEntries(variables)
  }
}
