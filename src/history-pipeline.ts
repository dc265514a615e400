import type { Collector } from './collect/collector.ts'
import { collectHistory, type HistoryInput } from './collect/history/history.ts'
import type { Repository } from './github/repository.ts'
import { isIssueClosed, listTickets } from './github/tickets.ts'
import { keepTickets } from './keep-tickets.ts'
import { unique } from './model/collections.ts'
import type { History } from './model/history.ts'
import { isProposal } from './model/run.ts'
import type { Ticket } from './model/tickets.ts'
import { UserError } from './text/errors.ts'
import { liftsOf } from './trends/tickets/lifts.ts'
import { planTickets } from './trends/tickets/plan.ts'

/** A history from start to end: list the tickets, read the runs, and bring the tickets up to date. */

/** At most this many issues are looked up that are no tickets of flake-triage's. */
const MOST_ISSUES = 30

export interface HistoryOptions extends Omit<HistoryInput, 'topics'> {
  repository: Repository
  workflows: string[]
  configPath: string
  tickets: 'off' | 'show' | 'write'
}

/** Those of the known issues' tickets that are closed issues of this repository. */
async function closedAmong(
  { config, gaps }: Collector,
  repository: Repository,
  tickets: Ticket[]
): Promise<Set<string>> {
  const closed = new Set<string>()
  let lookUps = 0
  for (const cited of unique(config.knownIssues.map(({ ticket }) => ticket))) {
    const [, name, digits] = /^(?:(?:https?:\/\/[^/]+\/)?([\w.-]+\/[\w.-]+)(?:\/issues\/|#)|#?)(\d+)$/.exec(cited) ?? []
    if (!digits || (name ?? repository.name).toLowerCase() !== repository.name.toLowerCase()) continue
    const ticket = tickets.find(({ number }) => number === Number(digits))
    const isClosed = ticket
      ? ticket.closedAt !== undefined
      : lookUps++ < MOST_ISSUES &&
        (await gaps.around(`the issue ${cited}`, () => isIssueClosed(repository, Number(digits))))
    if (isClosed) closed.add(cited)
  }
  return closed
}

export async function makeHistory(collector: Collector, options: HistoryOptions): Promise<History> {
  const { repository, configPath } = options
  const { source, config, gaps } = collector
  if (options.tickets !== 'off' && options.runs.some(isProposal))
    throw new UserError("Tickets are kept for a branch's runs. Leave out either `tickets` or `history-pulls`.")
  const scope = { branch: source.target.branch, workflows: unique(options.workflows).sort() }
  // Without the list, nothing shows which tickets exist, so none is written.
  const tickets =
    options.tickets === 'off'
      ? undefined
      : await gaps.around('the list of tickets', () => listTickets(repository, scope))
  const closed = tickets ? await closedAmong(collector, repository, tickets) : new Set<string>()
  const topics = (tickets ?? []).flatMap(({ topic, closedAt }) => (closedAt === undefined ? topic : []))

  const { history, standingOf } = await collectHistory(collector, { ...options, topics })

  const keeping = { repository, scope, configPath, write: options.tickets === 'write', gaps }
  const changes = tickets && (await keepTickets(planTickets(history, tickets, standingOf), keeping))
  return {
    ...history,
    tickets: changes,
    lifts: liftsOf(history, config.knownIssues, closed, configPath),
    gaps: gaps.list()
  }
}
