import { readFile, stat } from 'node:fs/promises'
import { resolve } from 'node:path'
import { findInScript } from '../advice/step-script.ts'
import type { Program } from '../tools/launch.ts'

const SHELL = /(?:^|[\\/ ])(?:ba|da)?sh$/
const MOST_BYTES = 20_000
/** With any of these, reading a script does not tell the folder and the variables of its commands. */
const NOT_PLAIN = /[(`]|\$[\d@*]|\$\{\w*[^\w}]|(?:^|[;&|])\s*(?:source|\.|eval|unset|alias|declare|read|set -\w*a)\s/m

/** The text of the shell script that a program runs, if it runs one. */
export async function scriptRunBy({ argv, cwd }: Program): Promise<string | undefined> {
  const [file = '', ...args] = argv
  const isShell = SHELL.test(file)
  const operand = args.findIndex(word => !word.startsWith('-'))
  if (isShell && /^-\w*c$/.test(args[operand - 1] ?? '')) return args[operand]
  const path = resolve(cwd, (isShell ? args[operand] : file) ?? '')
  const found = await stat(path).catch(() => undefined)
  const text = found?.isFile() && found.size <= MOST_BYTES ? await readFile(path, 'utf8') : ''
  return isShell || SHELL.test(/^#!(.*?)(?: -\w+)?$/m.exec(text)?.[1] ?? '') ? text : undefined
}

function isPlain(script: string, inherited: Map<string, string>): boolean {
  const code = script.replace(/^\s*#.*/gm, '')
  const assigned = new Set(code.match(/\w+(?==)/g))
  const used = [...code.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name)
  // An inherited variable is passed on when it is set anew, even without `export`.
  const setAnew = [...code.matchAll(/(?:^|[;&|])\s*(\w+)=\S*\s*(?:$|[;&|])/gm)].map(([, name = '']) => name)
  return (
    !NOT_PLAIN.test(code) &&
    used.every(name => inherited.has(name) || assigned.has(name)) &&
    !setAnew.some(name => inherited.has(name))
  )
}

/**
 * The programs that a plain shell script starts. A program that crashes within a few milliseconds may never be seen
 * in the process table, and then only the script tells how it was started.
 */
export async function programsInScript(shell: Program): Promise<Program[]> {
  const script = (await scriptRunBy(shell)) ?? ''
  const inherited = new Map(
    Object.entries(shell.env).flatMap(([name, value]) => (value === undefined || name === 'PWD' ? [] : [[name, value]]))
  )
  if (!isPlain(script, inherited)) return []
  const lines = new Set<string>()
  findInScript(script, inherited, words => !lines.add(words.join('\0')))
  return [...lines].flatMap(line => {
    const {
      words: argv = [],
      folder = '.',
      variables
    } = findInScript(script, inherited, words => words.join('\0') === line) ?? {}
    const env = { ...shell.env, ...(variables as Program['env']) }
    return argv.length > 0 ? { argv, cwd: resolve(shell.cwd, folder), env } : []
  })
}
