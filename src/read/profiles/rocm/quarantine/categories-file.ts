import { unique } from '../../../../model/collections.ts'
import type { ExclusionFile, ExclusionRequest, QuarantineEdit } from '../../../../model/quarantine-list.ts'
import { UserError } from '../../../../text/errors.ts'
import { isMapping } from '../../../../text/yaml/document.ts'
import type { YamlFile } from '../../profile.ts'
import { addExclusions } from './add.ts'
import { liftExclusions } from './lift.ts'
import { familyNamed } from './logged-jobs.ts'
import { readCategories } from './read-categories.ts'
import { keysUnder, labelFor, SYSTEMS } from './selection.ts'
import { quarantinesIn } from './written-exclusions.ts'

const NEW_BUILD = 'The file is read when CMake configures, so the edit takes a new build, not a re-run.'

function checkedGpu(gpu: string): string {
  const family = familyNamed(gpu)
  if (!family) throw new UserError(`--gpu must be a GPU family such as gfx94X or gfx1151, not "${gpu}".`)
  return family
}

function checkedSystem(os: string): string {
  if (!SYSTEMS.includes(os.toLowerCase())) throw new UserError(`--os must be ${SYSTEMS.join(' or ')}, not "${os}".`)
  return os.toLowerCase()
}

function checked(request: ExclusionRequest): ExclusionRequest {
  const { pattern, executions, gpu, os } = request
  if (/^[*.]+$/.test(pattern))
    throw new UserError(`--test "${pattern}" fits every test, and a job that runs none passes. Name fewer.`)
  return {
    ...request,
    gpu: gpu === undefined || executions.some(job => job.selection?.gpuFamily === gpu) ? gpu : checkedGpu(gpu),
    os: os === undefined ? undefined : checkedSystem(os)
  }
}

const withNote = (edit: QuarantineEdit): QuarantineEdit => ({ ...edit, notes: [...edit.notes, NEW_BUILD] })

/** A test_categories.yaml. Undefined for any other file. */
export function openCategoriesFile(source: YamlFile): ExclusionFile | undefined {
  const { path, text, data } = source
  if (!isMapping(data) || !('test_categories' in data)) {
    if (/test_categories\.ya?ml$/i.test(path)) throw new UserError(`${path} is missing, or has no test_categories.`)
    return undefined
  }
  const file = readCategories(text, path)
  return {
    probe(gpu, system) {
      const target = { gpu: checkedGpu(gpu), os: checkedSystem(system) }
      const keys = keysUnder(file, labelFor(file, target), target.os)
      const applying = quarantinesIn(source).filter(({ key, os = target.os }) =>
        key ? keys.some(({ name }) => name === key.name) : os === target.os
      )
      // In a filter, a dash would start the patterns to leave out.
      return unique(applying.map(({ pattern }) => pattern.replaceAll('-', '?'))).join(':')
    },
    add: (requests, logs, ticket) => withNote(addExclusions(source, requests.map(checked), logs, ticket)),
    lift(ticket, logs) {
      const edit = liftExclusions(source, ticket, logs)
      return edit && withNote(edit)
    }
  }
}
