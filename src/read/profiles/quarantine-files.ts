import type { QuarantineEntry } from '../../model/quarantine-list.ts'
import type { YamlFile } from './profile.ts'
import { readDisabledTests } from './rocm/quarantine/skip-lists.ts'
import { quarantineEntriesIn } from './rocm/quarantine/written-exclusions.ts'

// The projects' own files of quarantined tests. They are no part of a `Profile`, so that a triage loads no parser for them.

export { openCategoriesFile as openExclusionFile } from './rocm/quarantine/categories-file.ts'
export { readSkipLists as quarantinesInPython } from './rocm/quarantine/skip-lists.ts'

/** Undefined for a file that is no project's own. */
export function quarantinesInYaml(file: YamlFile): QuarantineEntry[] | undefined {
  const disabled = readDisabledTests(file.data, file.path)
  return quarantineEntriesIn(file) ?? (disabled.length > 0 ? disabled : undefined)
}
