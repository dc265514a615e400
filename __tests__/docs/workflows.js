// Every workflow that the project shows: the example files, and the parts in the pages made whole.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'yaml'
import { ROOT } from '../support/cli.js'
import { ALL_PAGES, read, workflowPartsOf } from './blocks.js'

const jobOf = steps => ({ 'runs-on': 'ubuntu-24.04', steps })

function wholeWorkflow(part) {
  if (part.jobs) return { on: 'pull_request', ...part }
  if (Array.isArray(part)) return { on: 'pull_request', jobs: { test: jobOf(part) } }
  const needed = Object.values(part).flatMap(({ needs = [] }) => needs)
  return {
    on: 'pull_request',
    jobs: { ...Object.fromEntries(needed.map(id => [id, jobOf([{ run: 'make' }])])), ...part }
  }
}

/** Pairs of a name and a parsed workflow. */
export const WORKFLOWS = [
  ...readdirSync(join(ROOT, 'examples/workflows')).map(name => [name, parse(read(`examples/workflows/${name}`))]),
  ...ALL_PAGES.flatMap(page =>
    workflowPartsOf(read(page)).map((part, index) => [`${page}, block ${index + 1}`, wholeWorkflow(parse(part))])
  )
]
