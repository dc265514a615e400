// Keeps the tickets of a simulated branch, in this process and against the stand-in for GitHub.
import { Gaps } from '../../src/collect/gaps.ts'
import { openBranch } from '../../src/collect/sources/branch.ts'
import { Repository } from '../../src/github/repository.ts'
import { makeHistory } from '../../src/history-pipeline.ts'
import { loadConfig } from '../../src/pipeline.ts'
import { REPO, withGithub } from './github.js'
import { run } from './simulate.js'
import { SCOPE, TODAY } from './triage.js'

export const CONFIG_PATH = '.github/flake-triage.yml'

/** The runs of the days `first` to `last`, newest first. Day 100 is yesterday. */
export const days = (first, last, jobsOf) =>
  Array.from({ length: last - first + 1 }, (_, age) =>
    run(jobsOf(last - age), { daysAgo: 101 - last + age, base: true })
  )

/** One go of `history` with tickets, just after the newest of the runs. Gives the history and the requests that wrote. */
export function tend(runs, world, options = {}) {
  const { tickets = 'write', workflows = [], logs = 'all', maxRequests = 900, most = 60, quarantined = [] } = options
  const served = { run: runs[0], base: runs.slice(1), now: runs[0].attempts.at(-1).ended, ...world }
  return withGithub(served, async ({ url, seen }) => {
    const repository = new Repository({ token: 'simulated', apiUrl: url, maxRequests, maxMs: 50_000 }, REPO)
    const branch = await openBranch(repository, { workflows, most }, { configPath: CONFIG_PATH, configRequired: false })
    const gaps = new Gaps()
    const config = await loadConfig({ path: CONFIG_PATH, read: () => branch.source.config() }, gaps)
    const history = await makeHistory(
      { source: branch.source, config, gaps },
      {
        runs: branch.runs,
        scope: { ...SCOPE, logs },
        date: TODAY,
        configPath: CONFIG_PATH,
        ...{ quarantined, repository, workflows, tickets }
      }
    )
    return { history, writes: seen.requests.filter(request => /^(?:POST|PATCH) .*\/issues/.test(request)) }
  })
}
