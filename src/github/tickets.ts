import * as v from 'valibot'
import type { Ticket, TicketLink, TicketScope, Topic } from '../model/tickets.ts'
import { Unreadable } from '../text/errors.ts'
import { hasStatus } from './failures.ts'
import type { Repository } from './repository.ts'

/** The issues that are tickets. They are found by their label and marker: GitHub's search lags, which makes duplicates. */

const LABEL = 'flake-triage'
const WORKFLOW_ACCOUNT = 'github-actions[bot]'
/** A person may have written above it. */
const MARKER = /^[^]*?<!-- flake-triage ticket ([\w-]+) -->\r?\n/
const MAINTAINERS = ['OWNER', 'MEMBER', 'COLLABORATOR']

export const TOPIC = v.object({
  of: v.picklist(['tests', 'jobs', 'host']),
  names: v.array(v.string()),
  lanes: v.array(v.string())
}) satisfies v.GenericSchema<Topic>

const MARKED = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    scope: v.object({ branch: v.string(), workflows: v.array(v.string()) }),
    topic: TOPIC
  })
)

interface IssueJson {
  number: number
  html_url: string
  title: string
  body?: string | null
  state: string
  state_reason?: string | null
  updated_at: string
  closed_at: string | null
  user: { login: string; type: string } | null
  author_association?: string
  pull_request?: object
}

export interface TicketText {
  scope: TicketScope
  topic: Topic
  title: string
  body: string
}

/** In base64, since a name could end the comment. */
const markerOf = ({ scope, topic: { of, names, lanes } }: TicketText): string =>
  `<!-- flake-triage ticket ${Buffer.from(JSON.stringify({ scope, topic: { of, names, lanes } })).toString('base64url')} -->\n`

function toTicket(issue: IssueJson): Ticket[] {
  const [marker, encoded = ''] = MARKER.exec(issue.body ?? '') ?? []
  const { success, output } = v.safeParse(MARKED, Buffer.from(encoded, 'base64url').toString())
  if (!marker || !success || issue.pull_request) return []
  const isClosed = issue.state === 'closed'
  return [
    {
      ...{ number: issue.number, url: issue.html_url, title: issue.title, ...output },
      body: (issue.body ?? '').slice(marker.length).replaceAll('\r\n', '\n'),
      updatedAt: Date.parse(issue.updated_at),
      closedAt: isClosed ? Date.parse(issue.closed_at ?? issue.updated_at) : undefined,
      declined: isClosed && (issue.state_reason === 'not_planned' || issue.state_reason === 'duplicate')
    }
  ]
}

/** The account that the token writes as. An app's token cannot ask for `/user`, and a workflow's seldom needs to ask at all. */
async function accountOf(repository: Repository, issues: IssueJson[]): Promise<string> {
  const person = await repository.ownLogin()
  if (person) return person
  const hasOtherApp = issues.some(({ user }) => user?.type === 'Bot' && user.login !== WORKFLOW_ACCOUNT)
  return (hasOtherApp && (await repository.appLogin())) || WORKFLOW_ACCOUNT
}

/** The tickets of this scope that the token's own account wrote, oldest first. Anyone can write the marker. */
export async function listTickets(repository: Repository, scope: TicketScope): Promise<Ticket[]> {
  const labelled = await repository.list<IssueJson>('/issues', { labels: LABEL, state: 'all' })
  const account = await accountOf(
    repository,
    labelled.filter(({ body }) => MARKER.test(body ?? ''))
  )
  // A person or a bot may have taken the label off.
  const open = await repository.list<IssueJson>('/issues', { creator: account, state: 'open' })
  return [...new Map([...labelled, ...open].map(issue => [issue.number, issue])).values()]
    .filter(({ user }) => user?.login === account)
    .flatMap(toTicket)
    .filter(ticket => JSON.stringify(ticket.scope) === JSON.stringify(scope))
    .sort((a, b) => a.number - b.number)
}

/** For a triage, whose token may be another account's. A stranger's issue is left out. */
export async function openTicketsOn(repository: Repository, branch: string): Promise<TicketLink[]> {
  const issues = await repository.list<IssueJson>('/issues', { labels: LABEL, state: 'open' }, 'evidence')
  return issues
    .filter(({ user, author_association: standing = '' }) => user?.type === 'Bot' || MAINTAINERS.includes(standing))
    .flatMap(toTicket)
    .filter(({ scope }) => scope.branch === branch)
    .map(({ url, topic }) => ({ url, topic }))
}

export async function isIssueClosed(repository: Repository, number: number): Promise<boolean> {
  const issue = await repository.get<IssueJson>(`/issues/${number}`, {}, 'evidence').catch((error: Error) => {
    if (!hasStatus(error, 404, 410)) throw error
  })
  return issue?.state === 'closed'
}

/** GitHub silently drops the label of a person who may not push. The ticket could then not be found, and would be filed again. */
export async function checkMayLabel(repository: Repository): Promise<void> {
  if (!(await repository.ownLogin())) return
  const { permissions } = await repository.get<{ permissions?: { push: boolean } }>('')
  if (permissions?.push === false) throw new Unreadable("the token's account may not push, so it cannot label an issue")
}

export const hasText = (ticket: Ticket, text: TicketText): boolean =>
  markerOf(ticket) === markerOf(text) && ticket.body.trim() === text.body.trim()

/** Returns its address. */
export async function openTicket(repository: Repository, text: TicketText): Promise<string> {
  const issue = { title: text.title, body: markerOf(text) + text.body, labels: [LABEL] }
  return (await repository.write<IssueJson>('POST', '/issues', issue)).html_url
}

/** The title, the labels and the assignees are left as people have made them. */
export async function editTicket(
  repository: Repository,
  { number }: Ticket,
  text: TicketText | undefined,
  state?: 'open' | 'closed'
): Promise<void> {
  await repository.write('PATCH', `/issues/${number}`, {
    body: text && markerOf(text) + text.body,
    state,
    state_reason: state && (state === 'open' ? 'reopened' : 'completed')
  })
}
