import { detach } from '../../console/lines.ts'

export const TITLE_SEPARATOR = ' › '

/** The key of a JavaScript test in its reports: its titles with one space between them. */
export const joinTitles = (name: string): string => name.replaceAll(TITLE_SEPARATOR, ' ')

/** The headings that enclose a test, where a tool shows them by indenting. */
export class Outline {
  private readonly headings: { indent: number; path: string }[] = []

  add(indent: number, title: string): void {
    const path = detach(this.nameOf(indent, title))
    this.headings.push({ indent, path })
  }

  /** The full name of a line with this indent and title. The headings that do not enclose it have ended. */
  nameOf(indent: number, title: string): string {
    const { headings } = this
    while ((headings.at(-1)?.indent ?? -1) >= indent) headings.pop()
    const parent = headings.at(-1)
    return parent ? parent.path + TITLE_SEPARATOR + title : title
  }
}
