import { mkdir, open, readdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { OutOfBudget } from '../../github/budget.ts'
import { unique } from '../../model/collections.ts'
import type { Scope } from '../../model/config.ts'
import { causeOf, messageOf, UserError } from '../../text/errors.ts'
import type { Artifact, Job, PullRun, Run, Target } from '../../model/run.ts'
import { replaceFile } from '../files/replace-file.ts'
import { FILES, MANIFEST, SAVED_RUN_FORMAT, type Manifest } from './saved-run.ts'
import type { Bytes, Source } from './source.ts'
import type { Changes, CommitRange } from '../../model/commits.ts'
import type { TicketLink } from '../../model/tickets.ts'

/** Passes a source's answers and refusals through, and writes them to a saved run. */
export class Recorder implements Source {
  readonly target: Target
  private readonly manifest: Manifest

  private constructor(
    private readonly source: Source,
    private readonly folder: string,
    scope: Scope,
    date: string
  ) {
    this.target = source.target
    const empty = { baseRuns: [], digests: [], jobs: {}, artifacts: {}, annotations: {}, refusals: {} }
    this.manifest = { format: SAVED_RUN_FORMAT, date, scope, target: source.target, ...empty }
  }

  static async open(source: Source, folder: string, scope: Scope, date: string): Promise<Recorder> {
    await mkdir(folder, { recursive: true })
    if ((await readdir(folder)).length > 0) throw new UserError(`${folder} is not empty. Give --save a new folder.`)
    // Until `close` replaces it, this keeps the folder from being read as loose logs.
    await writeFile(join(folder, MANIFEST), `${JSON.stringify({ format: SAVED_RUN_FORMAT, unfinished: true })}\n`)
    for (const part of ['logs', 'artifacts']) await mkdir(join(folder, part))
    return new Recorder(source, folder, scope, date)
  }

  close(): void {
    const path = join(this.folder, MANIFEST)
    try {
      replaceFile(path, [`${JSON.stringify(this.manifest, null, 1)}\n`])
    } catch (error) {
      throw new UserError(`${path} cannot be written: ${causeOf(error)}. The run is not saved.`)
    }
  }

  config(): Promise<Uint8Array | undefined> {
    return this.keep(
      FILES.config,
      this.source.config(),
      bytes => bytes && writeFile(join(this.folder, FILES.config), bytes)
    )
  }

  baseRuns(workflows: string[], most: number): Promise<Run[]> {
    return this.keep('baseRuns', this.source.baseRuns(workflows, most), runs => (this.manifest.baseRuns = runs))
  }

  newerBaseRuns(workflows: string[], most: number): Promise<Run[]> {
    return this.keep(
      'newerBaseRuns',
      this.source.newerBaseRuns(workflows, most),
      runs => (this.manifest.newerBaseRuns = runs)
    )
  }

  affordable<T extends { id: number }>(wanted: T[]): T[] {
    return this.source.affordable(wanted)
  }

  digests(workflowIds: number[], most: number): Promise<Artifact[]> {
    return this.keep('digests', this.source.digests(workflowIds, most), digests => (this.manifest.digests = digests))
  }

  jobs(run: Run): Promise<Job[]> {
    return this.keep(`jobs/${run.id}`, this.source.jobs(run), jobs => (this.manifest.jobs[run.id] = jobs))
  }

  artifacts(run: Run): Promise<Artifact[]> {
    return this.keep(
      `artifacts/${run.id}`,
      this.source.artifacts(run),
      list => (this.manifest.artifacts[run.id] = list)
    )
  }

  annotations(job: Job): Promise<string[]> {
    return this.keep(
      `annotations/${job.id}`,
      this.source.annotations(job),
      list => (this.manifest.annotations[job.id] = list)
    )
  }

  log<T>(job: Job, read: (bytes: Bytes) => Promise<T>): Promise<T> {
    const path = join(this.folder, FILES.log(job))
    async function* copying(bytes: Bytes): Bytes {
      const file = await open(path, 'w')
      try {
        for await (const chunk of bytes) {
          await file.appendFile(chunk)
          yield chunk
        }
      } finally {
        await file.close()
      }
    }
    return this.keep(
      FILES.log(job),
      this.source.log(job, bytes => read(copying(bytes))),
      () => undefined
    )
  }

  artifact(artifact: Artifact): Promise<Buffer> {
    const name = FILES.artifact(artifact)
    return this.keep(name, this.source.artifact(artifact), bytes => writeFile(join(this.folder, name), bytes))
  }

  repositoryPaths(buildPaths: string[]): Promise<Record<string, string>> {
    return this.keep(
      'repositoryPaths',
      this.source.repositoryPaths(buildPaths),
      paths => (this.manifest.repositoryPaths = paths)
    )
  }

  file(run: Run, path: string): Promise<string | undefined> {
    const name = FILES.source(run, path)
    return this.keep(name, this.source.file(run, path), text => text && ((this.manifest.sources ??= {})[name] = text))
  }

  otherRedPulls(since: number, most: number): Promise<PullRun[]> {
    return this.keep(
      'otherRedPulls',
      this.source.otherRedPulls(since, most),
      runs => (this.manifest.otherRedPulls = runs)
    )
  }

  openTickets(): Promise<TicketLink[]> {
    return this.keep('tickets', this.source.openTickets(), tickets => (this.manifest.tickets = tickets))
  }

  changes(range: CommitRange): Promise<Changes> {
    const name = FILES.range(range)
    return this.keep(name, this.source.changes(range), changes => ((this.manifest.changes ??= {})[name] = changes))
  }

  commitsTouching(range: CommitRange, path: string, since: string): Promise<string[]> {
    const name = FILES.pathInRange(range, path)
    return this.keep(
      name,
      this.source.commitsTouching(range, path, since),
      shas => ((this.manifest.commitsTouching ??= {})[name] = shas)
    )
  }

  private async keep<T>(name: string, answer: Promise<T>, store: (value: T) => unknown): Promise<T> {
    const value = await answer.catch((error: unknown) => {
      this.manifest.refusals[name] = messageOf(error)
      if (error instanceof OutOfBudget) this.manifest.spent = unique([...(this.manifest.spent ?? []), error.message])
      throw error
    })
    await store(value)
    return value
  }
}
