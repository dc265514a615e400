import { createReadStream, existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as v from 'valibot'
import { OutOfBudget } from '../../github/budget.ts'
import { decodeText } from '../../text/decoding.ts'
import type { Scope } from '../../model/config.ts'
import { messageOf, Unreadable, UserError } from '../../text/errors.ts'
import type { Artifact, Job, PullRun, Run, Target } from '../../model/run.ts'
import { ARTIFACT, CHANGES, JOB, PULL_RUN, RUN, TARGET } from './stored.ts'
import { unfinishedSave } from '../files/local-files.ts'
import type { Bytes, Source } from './source.ts'
import { NO_CHANGES, type Changes, type CommitRange } from '../../model/commits.ts'
import { TOPIC } from '../../github/tickets.ts'
import type { TicketLink } from '../../model/tickets.ts'

export const SAVED_RUN_FORMAT = 1
export const MANIFEST = 'run.json'

const byId = <T extends v.GenericSchema>(schema: T): v.RecordSchema<v.StringSchema<undefined>, T, undefined> =>
  v.record(v.string(), schema)

const SAVED_RUN = v.object({
  format: v.literal(SAVED_RUN_FORMAT),
  /** Shown with the report, such as that the run is simulated. */
  note: v.optional(v.string()),
  date: v.pipe(v.string(), v.isoDate()),
  scope: v.object({
    artifacts: v.array(v.string()),
    logs: v.picklist(['failed', 'all']),
    baselineRuns: v.number(),
    baselineWorkflows: v.array(v.string()),
    baselineRepository: v.optional(v.string()),
    digests: v.boolean()
  }) satisfies v.GenericSchema<Scope>,
  target: TARGET,
  baseRuns: v.array(RUN),
  newerBaseRuns: v.optional(v.array(RUN)),
  digests: v.array(ARTIFACT),
  jobs: byId(v.array(JOB)),
  artifacts: byId(v.array(ARTIFACT)),
  annotations: byId(v.array(v.string())),
  /** The paths in the repository of the files in which a failing line moved, by their paths on the build machine. */
  repositoryPaths: v.optional(byId(v.string())),
  /** The text of those files, by `FILES.source`. */
  sources: v.optional(byId(v.string())),
  otherRedPulls: v.optional(v.array(PULL_RUN)),
  tickets: v.optional(v.array(v.object({ url: v.string(), topic: TOPIC }))),
  /** By `FILES.range`, and by `FILES.pathInRange`. */
  changes: v.optional(byId(CHANGES)),
  commitsTouching: v.optional(byId(v.array(v.string()))),
  /** Why something could not be fetched, by the name that it would have had. */
  refusals: byId(v.string()),
  /** Those of the reasons that say that a budget ran out. */
  spent: v.optional(v.array(v.string()))
})
export type Manifest = v.InferOutput<typeof SAVED_RUN>

export const FILES = {
  config: 'config.yml',
  log: ({ id }: Pick<Job, 'id'>): string => `logs/${id}.log`,
  artifact: ({ id }: Artifact): string => `artifacts/${id}.zip`,
  source: ({ sha }: Run, path: string): string => `${sha}:${path}`,
  range: ({ repository, good, bad }: CommitRange): string => `${repository}/${good}...${bad}`,
  pathInRange: (range: CommitRange, path: string): string => `${FILES.range(range)}:${path}`
}

/** A folder that `--save` wrote. */
export class SavedRun implements Source {
  readonly target: Target

  private constructor(
    private readonly folder: string,
    readonly manifest: Manifest
  ) {
    this.target = manifest.target
  }

  static async open(folder: string): Promise<SavedRun> {
    const path = join(folder, MANIFEST)
    let json: { format?: unknown; unfinished?: unknown } | null
    try {
      json = JSON.parse(decodeText(await readFile(path))) as typeof json
    } catch (error) {
      throw new UserError(`${path} cannot be read as JSON: ${messageOf(error)}`)
    }
    if (typeof json?.format === 'number' && json.format > SAVED_RUN_FORMAT)
      throw new UserError(`${path} has format ${json.format}, which is newer than this flake-triage. Upgrade it.`)
    if (json?.unfinished) throw unfinishedSave(folder)
    const { success, output, issues } = v.safeParse(SAVED_RUN, json, { abortEarly: true })
    if (!success)
      throw new UserError(
        `${path} is not a saved run: at ${v.getDotPath(issues[0]) ?? 'its top'}, ${issues[0].message}`
      )
    return new SavedRun(folder, output)
  }

  config(): Promise<Buffer | undefined> {
    return this.recall(FILES.config, () => readFile(join(this.folder, FILES.config)).catch(() => undefined))
  }

  baseRuns(): Promise<Run[]> {
    return this.recall('baseRuns', () => this.manifest.baseRuns)
  }

  newerBaseRuns(): Promise<Run[]> {
    return this.recall('newerBaseRuns', () => this.manifest.newerBaseRuns ?? [])
  }

  /** What was asked for when the run was saved. */
  affordable<T extends { id: number }>(wanted: T[]): T[] {
    const { jobs, annotations, refusals } = this.manifest
    return wanted.filter(({ id }) => {
      const log = FILES.log({ id })
      const wasRefused = [log, `jobs/${id}`, `annotations/${id}`].some(name => name in refusals)
      return id in jobs || id in annotations || wasRefused || existsSync(join(this.folder, log))
    })
  }

  digests(): Promise<Artifact[]> {
    return this.recall('digests', () => this.manifest.digests)
  }

  jobs({ id }: Run): Promise<Job[]> {
    return this.recall(`jobs/${id}`, () => this.manifest.jobs[id] ?? notSaved())
  }

  artifacts({ id }: Run): Promise<Artifact[]> {
    return this.recall(`artifacts/${id}`, () => this.manifest.artifacts[id] ?? notSaved())
  }

  annotations({ id }: Job): Promise<string[]> {
    return this.recall(`annotations/${id}`, () => this.manifest.annotations[id] ?? notSaved())
  }

  log<T>(job: Job, read: (bytes: Bytes) => Promise<T>): Promise<T> {
    return this.recall(FILES.log(job), () => read(createReadStream(join(this.folder, FILES.log(job)))))
  }

  artifact(artifact: Artifact): Promise<Buffer> {
    return this.recall(FILES.artifact(artifact), () => readFile(join(this.folder, FILES.artifact(artifact))))
  }

  repositoryPaths(): Promise<Record<string, string>> {
    return this.recall('repositoryPaths', () => this.manifest.repositoryPaths ?? {})
  }

  file(run: Run, path: string): Promise<string | undefined> {
    const name = FILES.source(run, path)
    return this.recall(name, () => this.manifest.sources?.[name])
  }

  otherRedPulls(): Promise<PullRun[]> {
    return this.recall('otherRedPulls', () => this.manifest.otherRedPulls ?? [])
  }

  openTickets(): Promise<TicketLink[]> {
    return this.recall('tickets', () => this.manifest.tickets ?? [])
  }

  changes(range: CommitRange): Promise<Changes> {
    const name = FILES.range(range)
    return this.recall(name, () => this.manifest.changes?.[name] ?? NO_CHANGES)
  }

  commitsTouching(range: CommitRange, path: string): Promise<string[]> {
    const name = FILES.pathInRange(range, path)
    return this.recall(name, () => this.manifest.commitsTouching?.[name] ?? [])
  }

  private async recall<T>(name: string, read: () => T | Promise<T>): Promise<T> {
    const refusal = this.manifest.refusals[name]
    if (refusal !== undefined) throw new (this.manifest.spent?.includes(refusal) ? OutOfBudget : Unreadable)(refusal)
    try {
      return await read()
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') notSaved()
      throw error
    }
  }
}

function notSaved(): never {
  throw new Unreadable('it is not in the saved run')
}
