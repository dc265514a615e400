import { el, type Child } from './dom.ts'

const builders = new WeakMap<HTMLDetailsElement, () => Child[]>()

function buildBody(details: HTMLDetailsElement): void {
  const body = builders.get(details)
  builders.delete(details)
  if (body) details.append(el('div', { class: 'body' }, body()))
}

/** A collapsible section, whose body is built when it is first opened. */
export function disclosure(className: string, summary: Child | Child[], body: () => Child[]): HTMLDetailsElement {
  const details = el('details', { class: className }, el('summary', {}, summary))
  builders.set(details, body)
  details.addEventListener('toggle', () => buildBody(details))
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
