import type { Gap } from '../../../model/execution.ts'
import { gapSentences } from '../../details.ts'
import { el, sentence, type Child } from './dom.ts'
import { growingList } from './growing-list.ts'

export interface Section {
  title: string
  body: Child[]
}

const idOf = (title: string): string => title.toLowerCase().replace(/\W+/g, '-')

const sentences = (title: string, items: string[]): Section | undefined =>
  items.length === 0
    ? undefined
    : { title, body: [growingList(title, el('ul', {}), items, item => el('li', {}, sentence(item)))] }

export const gapsSection = (gaps: Gap[]): Section | undefined => sentences('Could not be read', gapSentences(gaps))

export const notesSection = (notes: string[]): Section | undefined => sentences('Notes', notes)

/** What the reader came for, then links to the sections that have anything to show, and those sections. */
export function layout(top: Child[], candidates: (Section | undefined)[]): HTMLElement {
  const sections = candidates.filter(section => section !== undefined)
  const links = sections.map(({ title }) => el('a', { href: `#${idOf(title)}` }, title))
  return el('main', {}, [
    ...top,
    links.length > 1 && el('nav', { 'aria-label': 'Sections' }, links),
    ...sections.map(({ title, body }) => el('section', { id: idOf(title) }, [el('h2', {}, title), ...body]))
  ])
}
