import type { SilentSkips } from '../tool.ts'
import { partsOf } from './commands.ts'

const FUNCTION = /^func (?:\([^)]*\) )?(\w+)(?:.*\}$|[^]*?^\})/gm
const CALL = /\b\w+(?=\()/g
/** `t.Skip` and its kin, and helpers such as `skipIfOffline` or `testenv.MustHaveExec`. */
const SKIPS = /^(?:[sS]kip|[mM]aybeSkip|[mM]ustHave)/
/** A skip that depends only on the command or the platform is the same in every attempt. */
const STEADY_SKIP = /\bif (?:testing\.Short\(\)|runtime\.GO(?:OS|ARCH) [=!]= "\w+") \{\s*\w+\.Skip\w*\(/g

/** Whether the test, or a function of its file that it calls, has a call that skips it. */
function canSkip(name: string, source: string): boolean {
  const code = source.replace(/^\s*\/\/.*/gm, '').replace(STEADY_SKIP, '')
  const bodies = new Map([...code.matchAll(FUNCTION)].map(([body, name = '']) => [name, body]))
  const [test = ''] = partsOf(name).test.split('/')
  const reached = new Set([test])
  for (const caller of reached) for (const callee of bodies.get(caller)?.match(CALL) ?? []) reached.add(callee)
  return [...reached].some(callee => SKIPS.test(callee))
}

export const silentSkips: SilentSkips = {
  // Go prints a file's name without its folder, which the package's path ends with.
  fileOf: (name, { file }) => (file.includes('/') ? file : `${partsOf(name).path}/${file}`),
  canSkip,
  remedy: 'Add `-v` to `go test`'
}
