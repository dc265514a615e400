import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { decodeText } from '../../text/decoding.ts'
import { causeOf, UserError } from '../../text/errors.ts'
import type { QuarantineEntry } from '../../model/quarantine-list.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { quarantinesInPython, quarantinesInYaml } from '../../read/profiles/quarantine-files.ts'
import { dataOf } from '../../text/yaml/document.ts'

/** Keys whose lists exclude tests. Other lists, such as a category's `test_patterns`, say which tests run. */
const EXCLUDING = /exclude|skip|quarantin|disable|ignore|xfail|flak/i

/** The strings in lists under a key that excludes. The keys above a list tell its GPU and system. */
function inTree(node: unknown, keys: string[], file: string): QuarantineEntry[] {
  if (typeof node !== 'object' || node === null) return []
  if (!Array.isArray(node))
    return Object.entries(node).flatMap(([key, value]) => (key === 'labels' ? [] : inTree(value, [...keys, key], file)))
  const path = keys.join('.')
  if (path !== '' && !EXCLUDING.test(path)) return []
  const shownKeys = keys.filter(key => key !== 'test_patterns').slice(-2)
  const place = {
    source: path === '' ? file : `${file}: ${shownKeys.join('.')}`,
    gpu: PROFILES.flatMap(({ jobNames }) => path.match(jobNames.gpu) ?? [])[0],
    os: /windows|linux|macos/i.exec(path)?.[0].toLowerCase()
  }
  return node.flat().flatMap((pattern: unknown) => (typeof pattern === 'string' ? [{ pattern, ...place }] : []))
}

const inLines = (text: string, source: string): QuarantineEntry[] =>
  text
    .split('\n')
    .map(line => line.replace(/(?:^|\s)#(?:\s.*)?$|^#.*/s, '').trim())
    .filter(Boolean)
    .map(pattern => ({ pattern, source }))

async function readList(file: string, cwd: string): Promise<QuarantineEntry[]> {
  if (/\.(?:cmake|toml)$/i.test(file)) throw new Error('give YAML, JSON, a skip list in Python, or one name a line')
  const fullPath = resolve(cwd, file)
  const text = decodeText(await readFile(fullPath)).replace(/\r\n?/g, '\n')
  if (/\.py$/i.test(file)) return quarantinesInPython(text, file)
  if (!/\.(?:ya?ml|json)$/i.test(file)) return inLines(text, file)
  const data = dataOf(text)
  return quarantinesInYaml({ path: file, fullPath, text, data }) ?? inTree(data, [], file)
}

export async function readQuarantineFiles(files: string[], cwd: string): Promise<QuarantineEntry[]> {
  const lists = files.map(file =>
    readList(file, cwd).catch((error: unknown) => {
      throw new UserError(`The quarantine file ${file} cannot be read: ${causeOf(error).split(/:?\n/)[0]}.`)
    })
  )
  return [
    ...new Map((await Promise.all(lists)).flat().map(entry => [`${entry.source}\n${entry.pattern}`, entry])).values()
  ]
}
