import type { KnownIssue } from '../../model/config.ts'
import { fits } from '../../model/names.ts'
import { quote } from '../../model/phrases.ts'
import type { Rule, Symptom } from '../symptom.ts'

/** An entry covers a symptom only if it covers each of its failures. */
export const covers = ({ test, lane, message }: KnownIssue, symptom: Symptom): boolean =>
  symptom.cause !== 'pace' &&
  symptom.cause !== 'unread' &&
  (test === undefined || (symptom.test !== null && fits(test, symptom.test))) &&
  (lane === undefined || fits(lane, symptom.lane) || fits(lane, symptom.job)) &&
  (message === undefined ||
    symptom.failures.every(({ failure }) => failure.message.toLowerCase().includes(message.toLowerCase())))

/** A failure with a ticket, until the entry expires. */
export const knownIssue: Rule = (symptom, { config, today }) => {
  const entry = config.knownIssues.find(one => one.expiry >= today && covers(one, symptom))
  return (
    entry && {
      verdict: 'known-issue',
      reason: `It matches the known issue ${quote(entry.ticket)}, which is excused until ${entry.expiry}.`,
      nextStep: 'Nothing for this change; the ticket tracks it.',
      groupBy: entry.ticket
    }
  )
}
