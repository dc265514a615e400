import type { Gap, OutageKind, Traits } from './execution.ts'
import type { CommitRange, SuspectCommit } from './commits.ts'
import type { Lift, Seen, Standing, TicketChange, Topic } from './tickets.ts'

/** A share, with the number of executions that it rests on and its 95% Wilson interval, from 0 to 1. */
export interface Rate {
  failures: number
  executions: number
  low: number
  high: number
}

/**
 * One character for each of the history's `runs`, oldest first: `p` seen to pass, `f` flaked, `x` failed and did not
 * flake, `-` not seen (not run, skipped or unread).
 */
export type Trend = string

export interface HistoryRun {
  id: number
  workflow: string
  url: string
  sha: string
  /** The commits that its jobs checked out from other repositories, by `owner/name`. */
  checkouts?: Record<string, string>
  /** ISO 8601. */
  createdAt: string
  attempts: number
  green: boolean
  /** `listing` is a run of which only the list of jobs is known; `nothing`, not even that. */
  readFrom: 'digest' | 'logs' | 'listing' | 'nothing'
  /** Real runs of jobs, and those of them whose log or report was read. */
  executions: number
  executionsRead: number
}

/** Where a test broke, or began to flake. */
export interface Origin {
  /** The ids of two of the history's `runs`. */
  lastGoodRun: number
  firstBadRun: number
  /** One for each repository whose tested commit differs between those. */
  ranges: CommitRange[]
  /** The likeliest first. */
  suspectCommits: SuspectCommit[]
}

/** A test that flakes, or a parameterised family in which several members do. */
export interface Flake {
  /** For a family, its name without the parameter. */
  test: string
  /** How many members of a family flaked; 1 for a test. */
  members: number
  /** The lanes that it flaked in. Only their executions are in the rate. */
  lanes: string[]
  /** Executions in which it flaked, of those in which it was seen to run. */
  rate: Rate
  /** Executions of its jobs that were not read. They are in no rate, so the true rate may be lower. */
  unread: number
  /** Its flakes that are proven by a pass on the same commit. The others came and went between commits. */
  confirmed: number
  /** The jobs that were run again after it had made them red. */
  reruns: number
  /** The runner time of the executions that it made red. Flakes that failed together share it. */
  lostMs: number
  /** The first line of its latest failure's message, and the job that it is from. */
  message: string
  url: string
  /** The file of that failure, as the build machine spelt it. */
  file?: string
  trend: Trend
  /** Set if it passed for so long before its first flake that it is probably new. */
  origin?: Origin
}

/** A test whose failures do not look like a flake's: it broke, and was mended or is broken still. */
export interface Breakage {
  test: string
  lanes: string[]
  failedRuns: number
  stillFailing: boolean
  message: string
  url: string
  file?: string
  trend: Trend
  /** Set if it still fails, and was seen to pass before. */
  origin?: Origin
}

export interface HostRecord {
  /** Throw-away machines are summed up by pool, under the pool's name. */
  host: string
  pooled: boolean
  traits: Traits
  /** Executions that an outage ended, of the green ones and the red ones whose cause was read. */
  outages: Rate
  causes: Partial<Record<OutageKind, number>>
  /** Executions with a GPU fault or a hang, of the same ones. */
  gpuFaults: Rate
  /** The median of its paces: how many times as long the same tests took as is usual. Absent if never measured. */
  pace?: number
  /** Executions at the `slow-pace` threshold or above it, of those whose pace is known. */
  slow: Rate
  /** Its median pace in each of the history's `runs`, oldest first; null where it was not measured. */
  paces: (number | null)[]
}

/** A test that takes most of its limit, or will soon. */
export interface Creep {
  test: string
  job: string
  limitMs: number
  /** The median time of its oldest passes, and of its latest. */
  earlierMs: number
  recentMs: number
  /** The passes that were timed. */
  executions: number
  timeouts: number
  /** After about how many more runs it reaches the limit, if it is growing. */
  runsLeft?: number
  /** Its time in each of the history's `runs`, oldest first; null where it was not seen to pass. */
  durationsMs: (number | null)[]
}

/** A known issue of the config, or a name or pattern in a quarantine file. */
export interface Quarantine {
  kind: 'known-issue' | 'quarantine'
  pattern: string
  /** The ticket, or the file. */
  source: string
  /** The `lane` and `message` of a known issue, if it has them. */
  lane?: string
  message?: string
  /** `release` has passed long enough; `passing` not yet; `failing` failed when last seen; `unseen` never ran. */
  state: 'release' | 'passing' | 'failing' | 'unseen'
  /** Its failures, of all the executions in which it was seen to run. */
  rate: Rate
  /** The runs since its last failure in which it was seen to pass, and how many a release takes. */
  cleanRuns: number
  neededRuns: number
  trend: Trend
}

/** One thing that keeps going wrong on a branch, and that one person can fix. */
export interface Trouble extends Topic, Standing {
  kind: 'flake' | 'hang' | 'breakage' | 'host'
  /** The runs in which it went wrong, of those in which it was seen. */
  rate: Rate
  /** The executions in which it went wrong, and the runner time that those wasted. */
  failures: number
  lostMs: number
  first: Seen
  last: Seen
  /** The test, the line that says why and the file of its latest failure. For a host, `message` is the rule's sentence. */
  test?: string
  message: string
  file?: string
  /** One shell line that runs that test, and fails if it runs nothing. */
  command?: string
  /** For a flake or a hang: the line that measures how often it fails. */
  stressCommand?: string
  /** For a faulty host: a note for whoever runs the machines, as plain text. */
  fleetNote?: string
  trend: Trend
  origin?: Origin
}

/** The seven days up to the newest run. */
export interface Week {
  /** As YYYY-MM-DD. */
  until: string
  /** The names of the troubles that began in it, and of those that were shown to be over. */
  new: string[]
  fixed: string[]
  /** The runner time that failures wasted, and the same for the week before if the history covers that. */
  lostMs: number
  lostMsBefore?: number
}

/** What many runs of one branch show. Later versions of schema 1 may add fields. */
export interface History {
  schemaVersion: 1
  /** The day that it was made, as YYYY-MM-DD in UTC. */
  date: string
  repository: string
  branch: string
  /** Oldest first. */
  runs: HistoryRun[]
  week?: Week
  /** The costliest first. A member of a flaky family is also counted in `families`. */
  flakes: Flake[]
  families: Flake[]
  /** Those that still fail first. */
  breakages: Breakage[]
  /** The sickest first. */
  hosts: HostRecord[]
  /** The pace from which an execution counts as slow. */
  slowPace: number
  /** The nearest to its limit first. */
  creeping: Creep[]
  /** Those to release first. */
  quarantines: Quarantine[]
  /** One for each cause, the costliest first. */
  troubles: Trouble[]
  /** Present if tickets were asked for. */
  tickets?: TicketChange[]
  lifts?: Lift[]
  gaps: Gap[]
  /** Sentences on what the figures leave out. Text from outside stands between backticks. */
  notes: string[]
}
