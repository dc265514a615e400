import { inert, safeUrl } from '../../../text/plain-text.ts'
import { kept } from './place.ts'

/** Every string reaches the page through this file, and only as a text node. */

export type Child = Node | string | false | undefined

export const nodesOf = (children: Child[]): (Node | string)[] =>
  children.flatMap(child => (!child ? [] : typeof child === 'string' ? inert(child) : child))

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  children: Child | Child[] = []
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  for (const node of nodesOf([children].flat())) element.append(node)
  return element
}

export const code = (text: string): HTMLElement => el('code', {}, text)

/** Shows the parts between backticks, which come from logs and reports, as code. */
export const sentence = (text: string): Child[] =>
  text.split('`').map((part, index) => (index % 2 === 0 ? part : code(part)))

export function link(label: string, url: string): HTMLElement {
  const href = safeUrl(url)
  return href ? el('a', { href, rel: 'noreferrer' }, label) : el('span', {}, label)
}

/** A symbol that repeats the words beside it, so a screen reader skips it. */
export const glyph = (symbol: string): HTMLElement => el('span', { class: 'glyph', 'aria-hidden': 'true' }, symbol)

export const hint = (children: Child | Child[]): HTMLElement => el('p', { class: 'hint' }, children)

/** A hint on a separate line, for places where HTML allows no paragraph. */
export const subline = (children: Child | Child[]): HTMLElement => el('span', { class: 'hint line' }, children)

export function button(label: string, act: () => void): HTMLButtonElement {
  const element = el('button', { type: 'button' }, label)
  element.addEventListener('click', act)
  return element
}

/** Its text is part of the reader's place. */
export function searchBox(label: string): HTMLInputElement {
  const text = kept<string>(label, '')
  const box = el('input', {
    type: 'search',
    placeholder: label,
    'aria-label': label,
    spellcheck: 'false',
    autocomplete: 'off'
  })
  box.value = text.get()
  box.addEventListener('input', () => text.set(box.value))
  return box
}
