import { DIGEST_FILE, readDigest } from './digest.ts'
import { Unreadable } from '../../text/errors.ts'
import type { RunEvidence } from '../../model/execution.ts'
import { LIMITS } from '../../model/limits.ts'
import type { Artifact, Run } from '../../model/run.ts'
import { listArchive } from '../../read/reports/archive.ts'
import type { Source } from '../sources/source.ts'
import type { Collector } from '../collector.ts'
import { hashOfHarnesses } from './harnesses.ts'
import type { Gaps } from '../gaps.ts'

/** The digests of a base branch's runs. A digest is used only if it names such a run and its commit. */
export class DigestStore {
  private listing: Promise<Artifact[]> | undefined
  private readonly opened = new Set<Artifact>()
  private readonly found = new Map<number, { at: number; evidence: RunEvidence; bytes: Uint8Array }>()
  private readonly runs: Map<number, Run>
  private readonly source: Source
  private readonly harnessesHash: string | undefined
  private wanted: ((lane: string) => boolean) | undefined

  constructor({ source, config }: Collector, baseRuns: Run[]) {
    this.source = source
    this.harnessesHash = hashOfHarnesses(config)
    this.runs = new Map(baseRuns.map(run => [run.id, run]))
  }

  get(run: Run): RunEvidence | undefined {
    return this.found.get(run.id)?.evidence
  }

  /** Returns a digest and forgets it, to keep few unpacked runs in memory. */
  take(run: Run): { evidence: RunEvidence; bytes: Uint8Array } | undefined {
    const digest = this.found.get(run.id)
    this.found.delete(run.id)
    return digest
  }

  /** From now on, only these lanes are unpacked. */
  narrow(wanted: (lane: string) => boolean): void {
    this.wanted = wanted
  }

  /** Lists the digests, once. */
  list(gaps: Gaps): Promise<Artifact[]> {
    const workflowIds = [...new Set([...this.runs.values()].map(run => run.workflowId))]
    return (this.listing ??= gaps
      .around("the list of the base's digests", () => this.source.digests(workflowIds, this.runs.size * 2 + 20))
      .then(list => list ?? []))
  }

  /** Downloads the digests that may be of these runs. */
  async load(runs: Run[], gaps: Gaps): Promise<void> {
    if (runs.length === 0) return
    const listing = await this.list(gaps)
    const fromTheRuns = runs.flatMap(({ id }) => listing.find(({ runId }) => runId === id) ?? [])
    // A `workflow_run` triage uploads from a run of its own, so only its time hints at which run it describes.
    const since = Math.min(...runs.map(run => run.createdAt))
    const others = listing
      .filter(artifact => !this.runs.has(artifact.runId) && artifact.createdAt >= since)
      .toReversed()
    const chosen = [
      ...fromTheRuns,
      ...others.filter(artifact => !this.opened.has(artifact)).slice(0, (runs.length - fromTheRuns.length) * 2)
    ]
    await Promise.all(
      chosen.map(artifact => gaps.around(`the digest in artifact ${artifact.id}`, () => this.open(artifact)))
    )
  }

  private async open(artifact: Artifact): Promise<void> {
    if (this.opened.has(artifact)) return
    this.opened.add(artifact)
    const files = await listArchive(await this.source.artifact(artifact), /\.gz$/, LIMITS.digestBytes)
    const file = files.find(({ path }) => path === DIGEST_FILE)
    if (!file) throw new Unreadable(`it holds no ${DIGEST_FILE}`)
    const bytes = await file.read()
    const digest = readDigest(bytes, this.wanted)
    // Other harnesses find other tests in the same logs, so the logs must be read again.
    if (digest.harnessesHash !== this.harnessesHash) return
    const run = this.runs.get(digest.run.id)
    if (run?.sha !== digest.run.sha || (this.runs.has(artifact.runId) && artifact.runId !== run.id)) return
    if ((this.found.get(run.id)?.at ?? -1) < artifact.createdAt)
      this.found.set(run.id, { at: artifact.createdAt, evidence: { ...digest, run }, bytes })
  }
}
