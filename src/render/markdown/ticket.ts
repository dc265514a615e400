import { shellLine } from '../../judge/advice/shell-line.ts'
import type { Trouble } from '../../model/history.ts'
import type { Seen } from '../../model/tickets.ts'
import { clip, count, duration, list, number } from '../../text/phrases.ts'
import { oneLine } from '../../text/plain-text.ts'
import { rateText } from '../rate.ts'
import { FLEET_NOTE_TITLE } from '../labels.ts'
import { suspectList } from './suspects.ts'
import { bullets, code, details, fence, link, sentence } from './text.ts'

/** A ticket's title and body. They hold no time of writing, so that they change only when the facts do. */

const NAME_CHARS = 180
const LISTED_NAMES = 10

const LEADS: Record<Trouble['kind'], string> = {
  flake: 'Flaky test',
  hang: 'Hanging test',
  breakage: 'Broken test',
  host: 'Faulty machine'
}

const leadOf = ({ kind, of }: Trouble): string => (of === 'jobs' ? 'Broken build' : LEADS[kind])

export function ticketTitle(trouble: Trouble): string {
  const [name = '', ...others] = trouble.names
  return `${leadOf(trouble)}: ${clip(oneLine(name), NAME_CHARS)}${others.length > 0 ? ' and others' : ''}`
}

const listed = (names: string[]): string => list(names.map(code), LISTED_NAMES)

const seenAt = ({ at, url }: Seen): string => link(at.slice(0, 10), url)

function commandsOf({ command, stressCommand, test, last }: Trouble, configPath: string): string[] {
  const options = ['--file', configPath, '--test', test ?? '', '--ticket', { variable: 'TICKET' }]
  const quarantine = test && shellLine({ words: ['flake-triage', 'quarantine', last.runUrl, ...options] })
  const offers = [
    ['To reproduce it:', command],
    ['To measure how often it fails:', stressCommand],
    ["To set it aside, with this ticket's address in `TICKET`:", quarantine]
  ] as const
  return offers.flatMap(([title, line]) => (line ? [title, fence(line, 'sh')] : []))
}

function closingOf({ state, cleanRuns, neededRuns }: Trouble): string {
  if (state === 'release') return `It has passed in the last ${count(cleanRuns, 'run')}.`
  return `This ticket closes after ${count(neededRuns, 'clean run')}; there have been ${number(cleanRuns)}.`
}

export interface TicketFacts {
  branch: string
  /** Accounts from CODEOWNERS, which are the only mentions. */
  owners: string[]
  configPath: string
}

export function ticketBody(trouble: Trouble, { branch, owners, configPath }: TicketFacts): string {
  const { of, names, lanes, message, rate, lostMs, first, last, origin, fleetNote } = trouble
  const blocks = [
    `**${leadOf(trouble)}** on ${code(branch)}: ${listed(names)}`,
    of === 'host' ? sentence(message) : `> ${code(message)}`,
    bullets([
      ...(owners.length > 0 ? [`Owner: ${owners.join(' ')}`] : []),
      ...(of === 'tests' ? [`Jobs: ${listed(lanes)}`] : []),
      `Runs in which it went wrong: ${rateText(rate)}`,
      `Runner time lost: ${duration(lostMs)}`,
      `Seen first on ${seenAt(first)}, and last on ${seenAt(last)}`
    ]),
    ...suspectList(origin?.suspectCommits ?? []),
    ...commandsOf(trouble, configPath),
    fleetNote && details(FLEET_NOTE_TITLE, [fence(fleetNote)]),
    `${closingOf(trouble)} flake-triage rewrites this text from the recent runs, so write in the comments. To stop it, close the ticket as not planned.`
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
