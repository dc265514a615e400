import { el, type Child } from './dom.ts'
import { kept } from './place.ts'

const builders = new WeakMap<HTMLDetailsElement, () => Child[]>()

function buildBody(details: HTMLDetailsElement): void {
  const body = builders.get(details)
  builders.delete(details)
  if (body) details.append(el('div', { class: 'body' }, body()))
}

type Disclosure = (className: string, summary: Child | Child[], body: () => Child[]) => HTMLDetailsElement

/**
 * Makes collapsible sections, whose bodies are built when they are first opened. One with the same scope and class is
 * still open after a search, Back or Reload.
 */
export const disclosuresIn =
  (scope: string): Disclosure =>
  (className, summary, body) => {
    const isOpen = kept<boolean>(`${className} of ${scope}`, false)
    const details = el('details', { class: className }, el('summary', {}, summary))
    builders.set(details, body)
    details.open = isOpen.get()
    if (details.open) buildBody(details)
    details.addEventListener('toggle', () => {
      buildBody(details)
      isOpen.set(details.open)
    })
    return details
  }

/** Paper cannot be clicked, so each finding's evidence is open while the page is printed. */
export function openEvidenceForPrint(): void {
  addEventListener('beforeprint', () => {
    for (const details of document.querySelectorAll<HTMLDetailsElement>('details.evidence:not([open])')) {
      buildBody(details)
      details.open = true
      addEventListener('afterprint', () => (details.open = false), { once: true })
    }
  })
}
