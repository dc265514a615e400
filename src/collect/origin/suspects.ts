import { rankCommits, tellingPaths, type Candidates } from '../../judge/origin/rank-commits.ts'
import type { CommitQuestion } from '../../judge/origin/questions.ts'
import { entryOf } from '../../model/collections.ts'
import type { Changes, CommitRange, FailureNames, SuspectCommit } from '../../model/commits.ts'
import { count } from '../../text/phrases.ts'
import type { Collector } from '../collector.ts'

/** Submodules are followed this many levels down. */
const MOST_DEPTH = 2

const nameOf = ({ repository, good, bad }: CommitRange): string =>
  `${repository} from ${good.slice(0, 7)} to ${bad.slice(0, 7)}`

/** Finds the commits that may have caused failures. Failures that share a range or a path share its requests. */
export class SuspectFinder {
  private readonly changes = new Map<string, Promise<Changes | undefined>>()
  private readonly touching = new Map<string, Promise<string[] | undefined>>()

  constructor(private readonly collector: Collector) {}

  /** Undefined if the question turns out not to apply. */
  async find({ ranges, names, onlyIfBump }: CommitQuestion): Promise<SuspectCommit[] | undefined> {
    if (onlyIfBump) {
      const movesOtherCode = async (range: CommitRange): Promise<boolean> =>
        range.repository !== this.collector.source.target.repository ||
        Boolean((await this.changesIn(range))?.submodules.length)
      if (!(await Promise.all(ranges.map(movesOtherCode))).includes(true)) return undefined
    }
    const candidates = ranges.map(range => this.candidatesIn(range, range.repository.replace(/.*\//, ''), names, 0))
    return rankCommits(names, (await Promise.all(candidates)).flat())
  }

  private changesIn(range: CommitRange): Promise<Changes | undefined> {
    const { source, gaps } = this.collector
    const what = `the commits of ${nameOf(range)}`
    return entryOf(this.changes, what, () => gaps.aroundOptional(what, () => source.changes(range)))
  }

  private noteLimits(range: CommitRange, { commits, commitCount, filesCut, submodules }: Changes): void {
    const { gaps } = this.collector
    if (commits.length < commitCount)
      gaps.add(`the commits of ${nameOf(range)}`, `there are ${count(commitCount, 'commit')}, too many to list`)
    else if (filesCut)
      gaps.add(`some changed files of ${nameOf(range)}`, 'there are too many to list, so a suspect may be missing')
    for (const { path } of submodules.filter(submodule => !submodule.range))
      gaps.add(`the commits of the submodule ${path}`, 'its repository is not known to be on this server')
  }

  /** `root` is the folder in which a checkout has the range's repository. */
  private async candidatesIn(
    range: CommitRange,
    root: string,
    names: FailureNames,
    depth: number
  ): Promise<Candidates[]> {
    const { source, gaps } = this.collector
    const changes = await this.changesIn(range)
    if (!changes) return []
    this.noteLimits(range, changes)
    const inSubmodules = (depth < MOST_DEPTH ? changes.submodules : []).map(async ({ path, range: moved }) =>
      moved && moved.good !== moved.bad ? this.candidatesIn(moved, path, names, depth + 1) : []
    )
    const { commits, files } = changes
    const [since = ''] = commits.map(({ date }) => date).sort()
    const touched = (commits.length > 0 ? tellingPaths(names, changes, root) : []).map(async telling => {
      const what = `the commits that change ${telling.path} in ${nameOf(range)}`
      const shas = await entryOf(this.touching, what, () =>
        gaps.aroundOptional(what, () => source.commitsTouching(range, telling.path, since))
      )
      return { ...telling, shas: shas ?? [] }
    })
    const [inner, paths] = await Promise.all([Promise.all(inSubmodules), Promise.all(touched)])
    const nested = inner.flat()
    // Commits that only move submodules stand for the commits inside those.
    const onlyBumps = files.length === 0 && nested.some(candidates => candidates.commits.length > 0)
    return onlyBumps ? nested : [{ repository: range.repository, commits, touched: paths }, ...nested]
  }
}
