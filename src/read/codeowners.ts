import picomatch from 'picomatch'

/** Reads a CODEOWNERS file as GitHub documents it: case counts, the last match wins, and invalid lines are skipped. */

const ACCOUNT = /^@[a-z\d][\w-]*(?:\/[\w.-]+)?$/i
const EMAIL = /^[^@\s]+@[^@\s]+$/
/** GitHub supports neither negation nor ranges of characters. */
const UNSUPPORTED = /^!|[[\]]/
const ONLY_WILDCARDS = { dot: true, nobrace: true, noextglob: true, nonegate: true }

interface Rule {
  matches: (path: string) => boolean
  owners: string[]
}

function ruleOf(line: string): Rule[] {
  const [pattern, ...owners] = line.replace(/(?:^|\s)#.*/, '').match(/(?:\\ |\S)+/g) ?? []
  if (!pattern || UNSUPPORTED.test(pattern) || !owners.every(owner => ACCOUNT.test(owner) || EMAIL.test(owner)))
    return []
  const plain = pattern.replaceAll('\\ ', ' ').replace(/[()|+]/g, '\\$&')
  // As in .gitignore, a pattern starts at the root only if it has a slash before its end.
  const glob = (/\/./.test(plain) ? '' : '**/') + plain.replace(/^\/|\/$/g, '')
  const globs = [...(plain.endsWith('/') ? [] : [glob]), ...(plain.endsWith('/*') ? [] : [`${glob}/**/*`])]
  return [{ matches: picomatch(globs, ONLY_WILDCARDS), owners: owners.filter(owner => ACCOUNT.test(owner)) }]
}

/** Gives the users and teams that own a path. An email address cannot be mentioned, and is left out. */
export function readCodeowners(text: string): (path: string) => string[] {
  const rules = text.split(/\r\n?|\n/).flatMap(ruleOf)
  return path => rules.findLast(({ matches }) => matches(path))?.owners ?? []
}
