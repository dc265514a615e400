import type { Gaps } from './collect/gaps.ts'
import { findOwners } from './collect/tickets/owners.ts'
import { hasStatus, safeMessage } from './github/failures.ts'
import type { Repository } from './github/repository.ts'
import { checkMayLabel, editTicket, hasText, openTicket, type TicketText } from './github/tickets.ts'
import { unique } from './model/collections.ts'
import type { TicketChange, TicketScope } from './model/tickets.ts'
import { ticketBody, ticketTitle } from './render/markdown/ticket.ts'
import type { Step } from './trends/tickets/plan.ts'

/** Carries out a plan for the tickets. A write is never sent again: the next go reads what is there and does the rest. */

export interface Keeping {
  repository: Repository
  scope: TicketScope
  configPath: string
  /** Without this, the changes are only listed. */
  write: boolean
  gaps: Gaps
}

function adviceOn(error: unknown): string {
  if (hasStatus(error, 403)) return '; that needs the permission issues: write'
  return hasStatus(error, 410) ? '; issues are turned off in this repository' : ''
}

/** A ticket whose owners could not be looked up has no text, so that it is never written without them. */
async function textsOf(steps: Step[], keeping: Keeping): Promise<Map<Step, TicketText>> {
  const { repository, scope, configPath, gaps } = keeping
  const troubles = steps.flatMap(({ trouble }) => trouble ?? [])
  const files = unique(troubles.flatMap(({ file }) => file ?? []))
  const ownersOfFiles = await gaps.around("the tickets' owners", () =>
    findOwners(repository, scope.branch, troubles[0]?.last.runUrl ?? '', files)
  )
  const texts = new Map<Step, TicketText>()
  for (const step of steps) {
    const { trouble } = step
    const owners = trouble?.file ? ownersOfFiles?.get(trouble.file) : []
    if (!trouble || !owners) continue
    const body = ticketBody(trouble, { branch: scope.branch, owners, configPath })
    texts.set(step, { scope, topic: trouble, title: ticketTitle(trouble), body })
  }
  return texts
}

function changeOf({ action, ticket, trouble }: Step, text: TicketText | undefined): TicketChange {
  const isCurrent = action === 'update' && (!text || (ticket && hasText(ticket, text)))
  const canSetAside = action !== 'close' && (trouble?.kind === 'flake' || trouble?.kind === 'hang')
  return {
    action: isCurrent ? 'keep' : action,
    title: ticket?.title ?? (trouble ? ticketTitle(trouble) : ''),
    url: ticket?.url,
    done: Boolean(isCurrent),
    quarantine: canSetAside && trouble.test ? { run: trouble.last.runUrl, test: trouble.test } : undefined
  }
}

export async function keepTickets(steps: Step[], keeping: Keeping): Promise<TicketChange[]> {
  const { repository, gaps } = keeping
  const texts = await textsOf(steps, keeping)
  let mayWrite = keeping.write
  let mayLabel: Promise<void> | undefined
  const changes: TicketChange[] = []
  for (const step of steps) {
    const [{ ticket }, text] = [step, texts.get(step)]
    const change = changeOf(step, text)
    changes.push(change)
    if (!mayWrite || change.done) continue
    try {
      if (ticket) {
        const state = change.action === 'update' ? undefined : change.action === 'close' ? 'closed' : 'open'
        await editTicket(repository, ticket, text, state)
      } else if (text) {
        await (mayLabel ??= checkMayLabel(repository))
        change.url = await openTicket(repository, text)
      }
      change.done = change.url !== undefined
    } catch (error) {
      gaps.add(`the ticket ${change.title}`, `it could not be written (${safeMessage(error)})${adviceOn(error)}`)
      mayWrite = !hasStatus(error, 401, 403, 410)
    }
  }
  return changes
}
