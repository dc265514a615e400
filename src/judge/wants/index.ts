import { RULES } from '../rules/index.ts'
import { unconfirmed } from '../rules/unconfirmed.ts'
import { untestedJobs } from '../accounting/planned-work.ts'
import type { Wants } from './wants.ts'

const declared = (): Wants[] => [...RULES, unconfirmed, untestedJobs].flatMap(({ wants }) => wants ?? [])

/** What all the rules and the accounting want together. An earlier rule's logs come first. */
export const WANTS: Required<Wants> = {
  greenJobs: listed => declared().flatMap(({ greenJobs }) => greenJobs?.(listed) ?? []),
  base: execution => declared().some(({ base }) => base?.(execution)),
  logs: known => declared().flatMap(({ logs }) => logs?.(known) ?? []),
  followUpLogs: known => declared().flatMap(({ followUpLogs }) => followUpLogs?.(known) ?? []),
  lastLogs: known => declared().flatMap(({ lastLogs }) => lastLogs?.(known) ?? [])
}
