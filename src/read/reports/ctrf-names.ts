import { keyOf as playwrightKey } from '../tools/playwright/console.ts'
import { keyOf as pytestKey } from '../tools/pytest/failures.ts'

interface Names {
  key: string
  name: string
}

/** `suites` are the enclosing suites, outermost first. */
type Naming = (title: string, suites: string[]) => Names

/** Playwright's suites are its project, if that has a name, then the file, then each `describe`. */
const playwright: Naming = (title, suites) => {
  const parts = suites.flatMap(suite => suite.split(' > '))
  const file = parts.findIndex(part => /\.[cm]?[jt]sx?$/.test(part))
  if (file < 0) return { key: title, name: title }
  const written = parts.map((part, at) => (at < file ? `[${part}]` : at === file ? part.replaceAll('\\', '/') : part))
  const name = [...written, title].join(' › ')
  return { key: playwrightKey(name), name }
}

/** By the name that the reporter gives its tool. The titles of jest and mocha are their consoles' keys already. */
const NAMINGS = new Map<string, Naming>([
  ['playwright', playwright],
  ['pytest', nodeId => ({ key: pytestKey(nodeId), name: nodeId })],
  ['gotest', (title, suites) => ({ key: [...suites, title].join('.'), name: [...suites, title].join('.') })]
])

/** Names a CTRF test as its tool's console does, so that a test in both a log and a report counts once. */
export const namesOf = (tool: string, title: string, suites: string[]): Names =>
  NAMINGS.get(tool.toLowerCase())?.(title, suites) ?? { key: title, name: title }
