import { Paces } from '../evidence/pace.ts'
import type { Scope } from '../model/config.ts'
import type { Execution, RunEvidence } from '../model/execution.ts'
import { laneOf } from '../model/names.ts'
import type { Job, Run } from '../model/run.ts'
import { Plan } from '../sources/plan.ts'
import { BaseReader, questionsOf } from './base-reader.ts'
import { DigestStore } from './digest-store.ts'
import { Gaps } from './gaps.ts'
import type { Reading, RunReader } from './run-reader.ts'

/** How many runs past the base are asked for a test's record, and how many of those may be read from logs. */
const OLDER_RUNS = 60
const OLDER_RUNS_FROM_LOGS = 15
const WITNESSES = 2
/** Causes that the base can say nothing about. */
const PLAIN_CAUSES = [
  'rate-limit',
  'network',
  'container',
  'setup-timeout',
  'infrastructure',
  'step',
  'cancelled',
  'fail-fast',
  'unread'
]

export interface Listing {
  runs: Run[]
  readers: BaseReader[]
}

/** Lists the base's runs, and the jobs of the recent ones. */
export async function listBase(reading: Reading, scope: Scope): Promise<Listing> {
  const { source, gaps } = reading
  const most = scope.baselineRuns + OLDER_RUNS
  const runs =
    scope.baselineRuns === 0
      ? []
      : ((await gaps.around("the list of the base's runs", () => source.baseRuns(scope.baselineWorkflows, most))) ?? [])
  return {
    runs,
    readers: await Promise.all(runs.slice(0, scope.baselineRuns).map(run => BaseReader.list(reading, scope, run)))
  }
}

const needsBase = ({ testAttempts, causes }: Execution): boolean =>
  testAttempts.some(one => one.failure) || causes.some(({ kind }) => !PLAIN_CAUSES.includes(kind))

/** Green jobs on other hosts, of the same lane if there are any, that could show a slow host to be at fault. */
function witnessesFor(own: Execution[], base: RunEvidence[], plan: Plan, { config }: Reading): Job[] {
  const { slowPace, healthyPace } = config.thresholds
  const paces = new Paces({ executions: own, base, baselineRuns: base.length })
  const slow = own.filter(one => (paces.of(one)?.ratio ?? 0) >= slowPace || paces.slowStart(one, slowPace))
  const healthy = own.filter(one => !slow.includes(one) && (paces.of(one)?.health ?? Infinity) < healthyPace)
  const lanes = new Set(slow.map(({ lane }) => lane).filter(lane => !healthy.some(one => one.lane === lane)))
  const usual = lanes.size > 0 ? plan.witnesses().filter(job => !slow.some(({ id }) => id === job.id)) : []
  const onSlowHost = (job: Job): boolean => slow.some(({ host }) => host.name === job.runner)
  const candidates = usual.filter(job => !onSlowHost(job))
  return [
    ...[...lanes].flatMap(lane =>
      [...candidates.filter(job => laneOf(job.name) === lane), ...candidates].slice(0, WITNESSES)
    ),
    // A host that ran another job at a healthy pace is not to blame.
    ...usual.filter(onSlowHost).slice(0, WITNESSES)
  ]
}

/** Reads older runs while a test still fails in them, to find the last good one. What is missing there is no gap. */
async function lookFurtherBack(
  reading: Reading,
  scope: Scope,
  { runs, readers }: Listing,
  own: Execution[],
  digestStore: DigestStore | undefined
): Promise<RunEvidence[]> {
  const quiet = { ...reading, gaps: new Gaps() }
  const older = runs.slice(readers.length)
  if (older.length === 0) return []
  const unbroken = readers.reduce((left, reader) => reader.inState(left, 'failing', 'silent'), questionsOf(own))
  let open = [...new Set(readers.flatMap(reader => reader.inState(unbroken, 'failing')))]
  await digestStore?.load(older, quiet.gaps)
  const found: RunEvidence[] = []
  for (const [index, run] of older.entries()) {
    if (open.length === 0 || index >= OLDER_RUNS_FROM_LOGS) {
      // A run with no digest must break a streak, since it may have passed.
      found.push(digestStore?.get(run) ?? { run, executions: [], unlisted: true })
      continue
    }
    const reader = await BaseReader.list(quiet, scope, run)
    reader.useDigest(digestStore?.get(run))
    await reader.readLike(open.map(({ execution }) => execution))
    await reader.seek(open)
    open = reader.inState(open, 'failing', 'silent')
    found.push(reader.evidence())
  }
  return found
}

/** Reads what the base can say about the target's failures and slow jobs, the most telling first. */
export async function readBase(
  reading: Reading,
  scope: Scope,
  listing: Listing,
  target: RunReader,
  own: () => Execution[]
): Promise<RunEvidence[]> {
  const { runs, readers } = listing
  const plan = new Plan(
    target.jobs,
    readers.flatMap(reader => reader.jobs)
  )
  const slow = plan.slow()
  await target.readLogs(slow)
  const slowIds = new Set(slow.map(({ id }) => id))
  const asked = own().filter(one => needsBase(one) || (slowIds.has(one.id) && one.testAttempts.length > 0))
  const evidence = (): RunEvidence[] => readers.map(reader => reader.evidence())
  if (asked.length === 0 || readers.length === 0) return evidence()

  const digestStore = scope.digests ? new DigestStore(reading.source, runs) : undefined
  await digestStore?.load(
    readers.map(({ run }) => run),
    reading.gaps
  )
  for (const reader of readers) reader.useDigest(digestStore?.get(reader.run))
  await Promise.all(readers.map(reader => reader.readLike(asked)))
  const questions = questionsOf(asked)
  await Promise.all(readers.map(reader => reader.seek(questions)))

  const witnesses = witnessesFor(own(), evidence(), plan, reading)
  const like = own().filter(({ id }) => witnesses.some(job => job.id === id))
  await Promise.all([target.readLogs(witnesses), ...readers.slice(0, 3).map(reader => reader.readLike(like))])

  const lanes = new Set(asked.map(({ lane }) => lane))
  digestStore?.narrow(lane => lanes.has(lane))
  return [...evidence(), ...(await lookFurtherBack(reading, scope, listing, asked, digestStore))]
}
