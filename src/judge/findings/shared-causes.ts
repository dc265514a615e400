import { fingerprintTexts } from '../compare/failures/fingerprint-texts.ts'
import { knockOnsOf, type KnockOn } from '../fleet/knock-on.ts'
import { entryOf, groupBy } from '../../model/collections.ts'
import type { TestAttempt } from '../../model/tests.ts'
import type { Judged } from '../problems/problem.ts'
import type { JudgedSubject } from '../problems/subjects.ts'

/** Subjects with one verdict and one cause, which make one finding. */
export interface SharedCause {
  /** Equal for this cause in any run. */
  key: string
  /** The first describes the finding. */
  subjects: [JudgedSubject, ...JudgedSubject[]]
}

/**
 * Set if the test only ever failed after a GPU error in its process. A known issue or a hang keeps a finding of its
 * own.
 */
export function knockOnOf({ problem: { test, failures }, ruling }: Judged): KnockOn | undefined {
  if (test === null || ruling.verdict === 'known-issue' || ruling.verdict === 'hang') return undefined
  let knockOn: KnockOn | undefined
  for (const { execution, of } of failures) {
    knockOn = of && knockOnsOf(execution).get(of)
    if (!knockOn) return undefined
  }
  return knockOn
}

const kindOf = ({ ruling, mayFail }: Judged): string => (mayFail ? `${ruling.verdict} allowed` : ruling.verdict)

function leadFirst(subjects: SharedCause['subjects']): SharedCause['subjects'] {
  const first = subjects.find(({ lead }) => lead.stillFailing) ?? subjects.find(({ lead }) => lead.ruling.yours)
  return !first || first === subjects[0] ? subjects : [first, ...subjects.filter(subject => subject !== first)]
}

/** Knock-on failures join the failure that they followed, which then leads. Each keeps the verdict that it earned. */
export function groupByCause(subjects: JudgedSubject[]): SharedCause[] {
  const textOf = fingerprintTexts()
  // Many tests share a text, and a key that is made once is also hashed once.
  const keysOfTests = new Map<string, string>()
  const keyOf = ({ ruling, problem: { step, last } }: Judged): string => {
    if (ruling.groupBy !== undefined) return ruling.groupBy
    const text = textOf(last.failure)
    return step ? `${step}\n${text}` : entryOf(keysOfTests, text, () => `\n${text}`)
  }
  const followers = new Map<JudgedSubject, KnockOn>()
  for (const subject of subjects) {
    const knockOn = knockOnOf(subject.lead)
    if (knockOn) followers.set(subject, knockOn)
  }
  const leaders = followers.size === 0 ? subjects : subjects.filter(subject => !followers.has(subject))
  const judgedOf = new Map<TestAttempt | undefined, Judged>(
    followers.size === 0
      ? []
      : leaders.flatMap(({ lead }) => lead.problem.failures.map(({ of }) => [of, lead] as const))
  )
  const causeOf = (subject: JudgedSubject): string => {
    const { lead } = subject
    const first = followers.get(subject)?.first
    if (!first) return keyOf(lead)
    const leader = judgedOf.get(first)
    if (leader && kindOf(leader) === kindOf(lead)) return keyOf(leader)
    return lead.ruling.groupBy ?? `after\n${textOf(first.failure)}`
  }
  return [...groupBy([...leaders, ...followers.keys()], ({ lead }) => kindOf(lead)).values()].flatMap(ofKind =>
    [...groupBy(ofKind, causeOf)].map(([key, group]) => ({ key, subjects: leadFirst(group) }))
  )
}
