import type { QuarantineEntry } from '../../../../model/quarantine-list.ts'
import { isMapping } from '../../../../text/yaml/document.ts'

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
