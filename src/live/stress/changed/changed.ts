import { readFile, realpath } from 'node:fs/promises'
import { isAbsolute, posix } from 'node:path'
import { groupBy, unique } from '../../../model/collections.ts'
import type { ChangedRates, Rates } from '../../../model/stress.ts'
import { TOOLS } from '../../../read/tools/index.ts'
import type { Listings, LocatedTest, Locator } from '../../../read/tools/stressing.ts'
import { UserError } from '../../../text/errors.ts'
import { clip, list } from '../../../text/phrases.ts'
import { redact } from '../../../text/redact.ts'
import { runHelper } from '../../processes/helper.ts'
import { inScratch, listEntries, recognise } from '../../programs.ts'
import { Side, THE_COMMAND, type RoundResult } from '../side.ts'
import { measure, type StressOptions } from '../stress.ts'
import { subjectOf, type Subject } from '../subject.ts'
import { changedFiles, type ChangedFile } from './edits.ts'
import { touchedTests } from './touched-tests.ts'

/** A listing may have to compile the tests. */
const LIST_LIMIT_MS = 30 * 60_000
/** After a failure, this many rounds tell a flake from a test that always fails. */
const ROUNDS_AFTER_FAILURE = 10
const SHOWN_LINES = 12

const cannotList = (lines: string[]): UserError =>
  new UserError(
    ['The tests could not be listed, so it is not known which have changed.', ...lines.slice(-SHOWN_LINES)]
      .map(line => clip(redact(line), 200))
      .join('\n')
  )

function locate({ program }: Subject, locator: Locator, files: string[], cancel: AbortSignal): Promise<LocatedTest[]> {
  return inScratch((scratch, prepare) => {
    const listings: Listings = {
      scratch,
      read: path => readFile(path, 'utf8').catch(() => Promise.reject(cannotList([`${path} could not be read.`]))),
      async outputOf(launch, isFine = exitCode => exitCode === 0) {
        const { exitCode, stdout, stderr } = await runHelper(await prepare(launch), LIST_LIMIT_MS, cancel)
        if (exitCode !== undefined && isFine(exitCode)) return stdout
        throw cannotList(`${stdout}\n${stderr}`.split('\n').filter(line => !/^\s*$|^flake-triage /.test(line)))
      }
    }
    return locator.locate(program, files, listings)
  })
}

/** A compiler's path may be relative to a build folder, or from a checkout elsewhere. The longest shared end wins. */
async function fileNamed(listed: string, files: ChangedFile[]): Promise<ChangedFile | undefined> {
  const real = isAbsolute(listed) ? await realpath(listed).catch(() => undefined) : undefined
  if (real !== undefined && files.some(({ path }) => path === real)) return files.find(({ path }) => path === real)
  const end = `/${posix.normalize(listed.replaceAll('\\', '/')).replace(/^(?:\.\.\/|\/)+/, '')}`
  // A file that exists is another one, though its path may end alike.
  if (real !== undefined) return undefined
  return files
    .filter(({ name }) => end.endsWith(`/${name}`) || (!isAbsolute(listed) && `/${name}`.endsWith(end)))
    .sort((a, b) => b.name.length - a.name.length)[0]
}

async function changedTestsOf(subject: Subject, all: ChangedFile[], cancel: AbortSignal): Promise<LocatedTest[]> {
  const locator = subject.tool?.stressing?.locator
  const files = all.filter(({ name }) => locator?.sources.test(name))
  if (!locator || files.length === 0) return []
  const paths = files.map(({ path }) => path)
  const changed: LocatedTest[] = []
  for (const [listed, tests] of groupBy(await locate(subject, locator, paths, cancel), ({ file }) => file)) {
    const file = await fileNamed(listed, files)
    if (!file) continue
    const { source, edits } = await file.read()
    // A test with no line, as one that a helper declares, may be anywhere in its file.
    const { placed = [], unplaced = [] } = Object.fromEntries(
      groupBy(tests, ({ line }) => (line > 0 ? 'placed' : 'unplaced'))
    )
    for (const test of [...touchedTests(placed, file.name, source, edits), ...unplaced]) changed.push(test)
  }
  return changed
}

/** The test programs of a command: itself, or those of a runner's entries. */
async function programsOf(command: Subject, cancel: AbortSignal): Promise<Subject[]> {
  if (command.tool?.stressing?.locator) return [command]
  const entries = await listEntries(command.program, cancel)
  const programs = (await Promise.all(entries.map(({ program }) => recognise(program)))).filter(found => !!found)
  if (programs.length > 0) return programs
  const tools = TOOLS.flatMap(({ name, stressing }) => (stressing?.locator ? name : []))
  throw new UserError(
    `--changed must list the tests, so give it the test tool itself, with no script or redirection. It knows ${list(tools, tools.length)}.`
  )
}

function narrowed(subject: Subject, tests: LocatedTest[]): Subject[] {
  if (tests.length === 0) return []
  const programs = subject.tool?.stressing?.locator?.narrow?.(subject.program, tests)
  return (
    programs?.map(program => ({ ...subject, program })) ?? [
      { ...subject, tests: unique(tests.map(({ name }) => name)) }
    ]
  )
}

const executionsIn = ({ execution }: RoundResult): number =>
  execution.testAttempts.filter(({ name, status }) => name !== THE_COMMAND && status !== 'skipped').length

/** Repeats the tests that were added or edited since a revision. */
export async function stressChanged(
  revision: string,
  script: string,
  options: StressOptions<Rates>
): Promise<ChangedRates> {
  const { cancel } = options.supervisor
  const files = await changedFiles(revision, cancel)
  const subjects: Subject[] = []
  let changed: string[] = []
  for (const program of await programsOf(await subjectOf(script), cancel)) {
    const tests = await changedTestsOf(program, files, cancel)
    subjects.push(...narrowed(program, tests))
    changed = unique([...changed, ...tests.map(({ name }) => redact(name).replace(`${process.cwd()}/`, ''))])
  }
  let executions = 0
  function isEnough({ rounds, tests }: Rates, latest: RoundResult): boolean {
    executions += executionsIn(latest)
    return tests.length > 0 ? rounds >= ROUNDS_AFTER_FAILURE : executions === 0
  }
  const side = new Side(script, subjects, { ...options, mayRunNothing: true })
  return { ...(await measure(side, options, isEnough)), changed, executions }
}
