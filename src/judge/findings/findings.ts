import { createHash } from 'node:crypto'
import { withAdvice } from '../advice/advise.ts'
import type { FailedTest } from '../advice/test-command.ts'
import { byText, memoize, unique } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { count, list, quote } from '../../text/phrases.ts'
import { VERDICTS, type Finding } from '../../model/report.ts'
import type { TestSession } from '../../model/tests.ts'
import { identicalValues, sharedBuild } from './clues.ts'
import { outcomeOf, worstFirst } from './finding-order.ts'
import { underMentionedNames } from '../problems/mentioned-tests.ts'
import type { Context, Judged } from '../problems/problem.ts'
import { groupByCause, knockOnOf, type SharedCause } from './shared-causes.ts'
import { judgedSubjectsOf, subjectOf, type JudgedSubject } from '../problems/subjects.ts'
import { allowanceOf, detailsOf, furtherDetails, type Allowance } from './subject-details.ts'
import { hostNames } from './wording.ts'

const MOST_CLUES = 6
const MOST_HOSTS = 10
/** Past this many findings, only the first subject of each gets a command, which keeps a huge report quick. */
const FINDINGS_WITH_ALL_COMMANDS = 50

/** Says what the finding's other tests or jobs have in common with its first. */
function whatTheyShare(lead: Judged, subjects: JudgedSubject[]): string | undefined {
  const leadsAfter = knockOnOf(lead)
  if (leadsAfter) {
    const all = subjects.length > 1 ? `These ${count(subjects.length, 'failure')}` : 'This failure'
    return `${all} came after a ${leadsAfter.error.name} in ${quote(leadsAfter.first.name)}, in the same process.`
  }
  if (subjects.length === 1) return undefined
  const knockOns = subjects.map(subject => knockOnOf(subject.lead)).filter(knockOn => knockOn !== undefined)
  const independent = subjects.length - knockOns.length
  const jobs = new Set(subjects.map(subject => subject.lead.problem.job)).size
  const sentences = [
    independent > 1 &&
      `${lead.problem.test === null && jobs > 1 ? count(jobs, 'job') : `${count(independent, 'failure')}${jobs > 1 ? ` in ${count(jobs, 'job')}` : ''}`} share this cause.`,
    knockOns[0] &&
      `${count(knockOns.length, 'more test')} failed after the ${knockOns[0].error.name} in the same process, and may only be its effect.`
  ]
  return sentences.filter(Boolean).join(' ')
}

/** The reason of a slow runner names one host, and all of them need reporting. */
function otherSlowHosts({ ruling, problem }: Judged, failedIn: Set<Execution>): string | undefined {
  if (ruling.verdict !== 'slow-runner') return undefined
  const others = hostNames([...failedIn]).filter(name => name !== problem.last.execution.host.name)
  return others.length > 0 ? `Also slow: ${list(others.map(quote), MOST_HOSTS)}.` : undefined
}

function cluesOf(lead: Judged, members: Judged[], context: Context): string[] {
  // Each slow host has different numbers, so each gets a line.
  const otherHosts = lead.ruling.verdict === 'slow-runner' ? members.filter(member => member !== lead) : []
  return unique([
    ...otherHosts.slice(0, MOST_CLUES).map(member => member.ruling.reason),
    ...(otherHosts.length > 0 ? members : [lead]).flatMap(member => member.ruling.clues ?? []).slice(0, MOST_CLUES),
    ...sharedBuild(lead, context)
  ])
}

/** Test discovery makes an entry of each test, and passes the test's name as the filter. */
const runsSingleTest = ({ entry, filter }: TestSession): boolean =>
  Boolean(filter && entry?.endsWith(filter.replace(/^"|"$/g, '')))

const entriesOf = memoize(
  ({ sessions }: Execution) => new Set(sessions.filter(session => !runsSingleTest(session)).map(({ entry }) => entry))
)

export function failedTestOf({ problem, ruling }: Judged): FailedTest | undefined {
  const { test, last } = problem
  if (test === null || !last.of) return undefined
  return {
    test,
    suspects: ruling.suspects ?? [],
    stallMinutes: ruling.stallMinutes,
    session: last.of.session,
    isSuite: entriesOf(last.execution).has(test)
  }
}

function findingOf(cause: SharedCause, allowance: Allowance, context: Context): Finding {
  const { key, subjects } = cause
  const members: Judged[] = []
  const failedIn = new Set<Execution>()
  const suspects = new Set<string>()
  // One pass over what may be 200,000 subjects.
  for (const subject of subjects)
    for (const member of subject.members) {
      members.push(member)
      member.problem.failedIn.forEach(execution => failedIn.add(execution))
      member.ruling.suspects?.forEach(name => suspects.add(name))
    }
  const [{ lead }] = subjects
  const { ruling, problem, stillFailing, mayFail } = lead
  const { verdict } = ruling
  const { failure, execution, of } = problem.last
  const outcome = outcomeOf(lead)
  const isNew = members.some(member => member.ruling.isNew)
  const reason = [
    ruling.reason,
    identicalValues(lead),
    mayFail && stillFailing && 'The job is allowed to fail.',
    otherSlowHosts(lead, failedIn) ?? whatTheyShare(lead, subjects)
  ]
  const { nextStep, message, excerpt, url, stack, past } = detailsOf(lead)
  const further = furtherDetails(cause, allowance)
  return {
    verdict,
    reason: reason.filter(Boolean).join(' '),
    nextStep,
    clues: cluesOf(lead, members, context),
    hosts: hostNames([...failedIn]).sort(byText),
    suspects: [...suspects],
    subjects: subjects.map((subject, index) => subjectOf(subject, context, further[index - 1])),
    outcome,
    yours:
      isNew ||
      outcome === 'blocking' ||
      (VERDICTS[verdict] === 'blocking' && verdict !== 'environment') ||
      members.some(member => member.ruling.yours),
    isNew,
    fingerprint: createHash('sha256').update(`\n${key}`).digest('hex').slice(0, 12),
    kind: failure.kind,
    message,
    excerpt,
    url,
    seed: of?.session.seed,
    reproduce: execution.reproduce,
    stack,
    untested: ruling.untested,
    fleetNote: ruling.fleetNote,
    past
  }
}

/** One finding for each verdict and cause, the worst first, and the problem that describes each. */
export function findingsOf(judged: Judged[], context: Context): { findings: Finding[]; leads: Judged[] } {
  const causes = worstFirst(groupByCause(judgedSubjectsOf(judged)))
  const allowance = allowanceOf(causes)
  const findings = causes.map((cause, rank) => {
    const advised = rank < FINDINGS_WITH_ALL_COMMANDS ? cause.subjects : cause.subjects.slice(0, 1)
    const finding = withAdvice(
      findingOf(cause, allowance, context),
      advised.map(({ lead }) => failedTestOf(lead)),
      context.evidence.run.url
    )
    if (cause.subjects[0].lead.problem.test !== null) return finding
    const subjects = finding.subjects.flatMap((subject, index) =>
      underMentionedNames(subject, cause.subjects[index]?.lead)
    )
    return { ...finding, subjects }
  })
  return { findings, leads: causes.map(({ subjects }) => subjects[0].lead) }
}
