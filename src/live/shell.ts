import which from 'which'
import { UserError } from '../text/errors.ts'
import { shellWord } from '../text/plain-text.ts'
import { redact, redactArguments } from '../text/redact.ts'
import { plainWordsOf } from '../read/shell/read-script.ts'
import type { Program } from '../read/tools/launch.ts'
import { TREE_VARIABLE } from './processes/tree.ts'
import { recognise } from './programs.ts'

/** A shell sets these by itself. */
export const SHELL_VARIABLES = ['_', 'SHLVL', 'PWD', 'OLDPWD', TREE_VARIABLE]

export const programFrom = (argv: string[], env = process.env, cwd = process.cwd()): Program => ({ argv, cwd, env })

/** The program that runs shell text. A plain call of a test tool needs no shell, and is then known for what it is. */
export async function shellProgram(
  script: string,
  options: string[],
  env = process.env,
  cwd = process.cwd()
): Promise<Program> {
  const words = plainWordsOf(script)
  const direct = words && (await recognise(programFrom(words, env, cwd)))
  if (direct) return direct.program
  const bash = await which('bash', { nothrow: true })
  // Not every sh knows pipefail, and to go on without it would let a failure through.
  if (!bash && options.includes('pipefail')) throw new UserError('The command needs bash, which is not on the PATH.')
  return programFrom([bash ?? 'sh', ...options, '-c', script], env, cwd)
}

/** A command as the script of a step would have it. */
export function scriptOf(argv: string[]): string {
  const [shell = '', ...rest] = argv
  const isScript = /(?:^|[\\/])(?:ba|da)?sh$/.test(shell) && /^-[a-z]*c$/.test(rest.at(-2) ?? '')
  return isScript ? (rest.at(-1) ?? '') : argv.map(shellWord).join(' ')
}

/** One shell line that starts the program from this folder and environment. A variable with a secret is left out. */
export function shellLine({ argv, cwd, env }: Program): string {
  const differing = Object.keys({ ...process.env, ...env }).filter(
    name => env[name] !== process.env[name] && !SHELL_VARIABLES.includes(name)
  )
  const unset = differing.filter(name => env[name] === undefined).flatMap(name => ['-u', name])
  const settings = differing
    .flatMap(name => (env[name] === undefined ? [] : `${name}=${env[name]}`))
    .filter(setting => redact(setting) === setting && !setting.includes('\n'))
  const prefix = unset.length + settings.length > 0 ? ['env', ...unset, ...settings] : []
  const line = redactArguments([...prefix, ...argv])
    .map(shellWord)
    .join(' ')
  return cwd === process.cwd() ? line : `(cd ${shellWord(cwd)} && ${line})`
}
