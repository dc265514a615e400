// Whole workflow runs, served by the stand-in for GitHub on loopback.
import { join } from 'node:path'
import { runAction } from '../__tests__/support/action.js'
import { withGithub } from '../__tests__/support/github.js'
import { A, bump, fails, ran } from '../__tests__/support/scenes.js'
import { cases, history, reseed } from '../__tests__/support/simulate.js'
import { readUsage, runNode, USAGE } from './measure.mjs'
import { DIST } from './runners.mjs'

export function world({ jobs, baseRuns = 0, green = false }) {
  reseed(jobs)
  const made = bump({ size: 6550, greenJobs: jobs - 5, attempts: 4 })
  return { run: green ? made.green() : made.run, base: made.baseOf(baseRuns), latency: 100 }
}

/** A branch whose runs each have 7,000 tests, of which one flakes in every fifth run. */
export function branch(runs) {
  reseed(runs)
  const tests = cases(7000)
  const base = history(runs, age => ({ [A]: age % 5 ? [ran(tests)] : [ran(tests, fails(tests[9].name)), ran(tests)] }))
  return { run: bump({ size: 4 }).run, base, latency: 100 }
}

const countFindings = report => ({ findings: (report.findings ?? report.flakes).length })

export const throughAction =
  (served, dir, inputs, countsOf = countFindings) =>
  () =>
    withGithub(served, async github => {
      const env = {
        USAGE_FILE: join(dir, '.usage'),
        NODE_OPTIONS: `--require ${JSON.stringify(USAGE)}`
      }
      const { seconds, report } = await runAction(github, { env, inputs })
      return {
        seconds,
        ...readUsage(env.USAGE_FILE),
        counts: countsOf(report),
        requests: github.seen.requests.length
      }
    })

export const throughCommand =
  (served, dir, argsOf = url => [url], countsOf = countFindings) =>
  () =>
    withGithub(served, async github => {
      const result = await runNode([join(DIST, 'cli.js'), ...argsOf(github.workflowRun.html_url), '--json'], dir, {
        GH_TOKEN: 'simulated',
        GITHUB_API_URL: github.url
      })
      return { ...result, counts: countsOf(JSON.parse(result.stdout)), requests: github.seen.requests.length }
    })
