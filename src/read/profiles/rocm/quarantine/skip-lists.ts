import type { QuarantineEntry } from '../../../../model/quarantine-list.ts'
import { isMapping } from '../../../../text/yaml/document.ts'
import { pythonConstants } from '../../../settings/python-constants.ts'
import { SYSTEMS } from './selection.ts'

/** TheRock's lists for PyTorch, which go to `pytest -k`, and for hip-tests, which go to `ctest --exclude-regex`. */
const LISTS = ['skip_tests', 'TEST_TO_IGNORE', 'GENERIC_TEST_TO_IGNORE']

/** PyTorch's sections are the start of an architecture's name, as gfx94 is. Those of hip-tests are families. */
const gpuOf = (key: string): string | undefined =>
  /^gfx[\da-fX]+/.exec(key)?.[0].replace(/^gfx(?:1\d{0,2}|[2-9]\d?)$/, '$&X')

function entriesUnder(node: unknown, keys: string[], file: string): QuarantineEntry[] {
  if (isMapping(node)) return Object.entries(node).flatMap(([key, value]) => entriesUnder(value, [...keys, key], file))
  if (!Array.isArray(node) || node.some(name => typeof name !== 'string'))
    throw new Error(`${keys.join('.')} is no list of names`)
  const place = {
    source: `${file}: ${keys.slice(-2).join('.')}`,
    gpu: gpuOf(keys[1] ?? ''),
    os: keys.find(key => SYSTEMS.includes(key))
  }
  return (node as string[]).map(pattern => ({ pattern, isPartOfName: true, ...place }))
}

export function readSkipLists(text: string, file: string): QuarantineEntry[] {
  const constants = pythonConstants(text, LISTS)
  if (constants.size === 0) throw new Error(`it sets none of ${LISTS.join(', ')}`)
  return [...constants].flatMap(([name, value]) => entriesUnder(value, [name], file))
}

/** hip-tests' own configuration gives each test the platforms that it is off on, as in `disabled: [amd_windows]`. */
export function readDisabledTests(node: unknown, file: string, name = ''): QuarantineEntry[] {
  if (!isMapping(node)) return []
  const platforms = Array.isArray(node.disabled) ? node.disabled.map(String) : []
  const ofTest = platforms.flatMap(platform => {
    const [, os, gpu] = /^(?:amd_(\w+)|(gfx\w+))$/.exec(platform) ?? []
    return name && (os ?? gpu) ? [{ pattern: name, source: `${file}: ${platform}`, os, gpu }] : []
  })
  return [...ofTest, ...Object.entries(node).flatMap(([key, value]) => readDisabledTests(value, file, key))]
}
