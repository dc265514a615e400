import { collectRun } from '../../src/collect/collect-run.ts'
import { Gaps } from '../../src/collect/gaps.ts'
import { relevantEvidence } from '../../src/judge/accounting/irrelevant-jobs.ts'
import { RULES } from '../../src/judge/rules/index.ts'
import { WANTS } from '../../src/judge/wants/index.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'
import { CAUSES } from '../../src/model/execution.ts'
import { cases, gtest, history, host, on, run } from '../support/simulate.js'
import { SCOPE, sourceOf } from '../support/triage.js'

const named = (executions, name) => executions.filter(({ job }) => job === name)
const onBase = name => known => known.base.flatMap(({ executions }) => named(executions, name))
const newRule = () => undefined
newRule.wants = {
  greenJobs: ({ executions }) => named(executions, 'green'),
  base: ({ job }) => job === 'compared',
  logs: onBase('logs'),
  followUpLogs: onBase('follow-up'),
  lastLogs: onBase('last')
}

const tests = cases(6)
const attempt = fail => [on(host('runner'), gtest(tests, { fail }))]

test('the logs that a new rule wants are read in the order of its questions, and no others', async () => {
  const names = ['last', 'follow-up', 'logs', 'compared', 'green', 'unwanted']
  const jobs = () => Object.fromEntries(names.map(name => [name, attempt()]))
  const world = { run: run(jobs()), base: history(1, jobs) }
  const source = sourceOf(world)
  const read = []
  const log = (job, reader) => {
    read.push(`${world.run.jobs.some(({ record }) => record.id === job.id) ? 'run' : 'base'} ${job.name}`)
    return source.log(job, reader)
  }
  RULES.push(newRule)
  await collectRun({ ...source, log }, SCOPE, DEFAULT_CONFIG, new Gaps()).finally(() => RULES.pop())
  expect(read).toEqual(['run green', 'base compared', 'base green', 'base logs', 'base follow-up', 'base last'])
})

test.each([
  [2, ['disk-full', 'memory', 'runner-lost', 'no-gpu', 'limit', 'build']],
  [3, ['network', 'disk-full', 'memory', 'container', 'runner-lost', 'no-gpu', 'setup-timeout', 'limit', 'build']]
])('in attempt %d, the base is read for the causes %j', (attempt, expected) => {
  expect(CAUSES.filter(kind => WANTS.base({ attempt, testAttempts: [], causes: [{ kind }] }))).toEqual(expected)
})

test('an ignored red job is collected unread, and only judging leaves it out', async () => {
  const world = { run: run({ counted: attempt(), ignored: attempt({ [tests[0].name]: 'wrong result' }) }) }
  const config = { ...DEFAULT_CONFIG, ignoredJobs: ['ignored'] }
  const collected = await collectRun(sourceOf(world), SCOPE, config, new Gaps())
  expect(named(collected.executions, 'ignored')).toMatchObject([{ green: false, logRead: false }])
  expect(relevantEvidence(collected, config.ignoredJobs).executions.map(({ job }) => job)).toEqual(['counted'])
})
