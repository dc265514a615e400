import { RULES } from '../rules/index.ts'
import { unconfirmed } from '../rules/unconfirmed.ts'
import { untestedJobs } from '../accounting/planned-work.ts'
import type { Wants } from './wants.ts'

const DECLARED: Wants[] = [...RULES, unconfirmed, untestedJobs].flatMap(({ wants }) => wants ?? [])

/** What all the rules and the accounting want together. An earlier rule's logs come first. */
export const WANTS: Required<Wants> = {
  greenJobs: listed => DECLARED.flatMap(({ greenJobs }) => greenJobs?.(listed) ?? []),
  base: execution => DECLARED.some(({ base }) => base?.(execution)),
  logs: known => DECLARED.flatMap(({ logs }) => logs?.(known) ?? []),
  followUpLogs: known => DECLARED.flatMap(({ followUpLogs }) => followUpLogs?.(known) ?? []),
  lastLogs: known => DECLARED.flatMap(({ lastLogs }) => lastLogs?.(known) ?? [])
}
