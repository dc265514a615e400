import { number } from '../../../text/phrases.ts'
import { button, el } from './dom.ts'
import { kept } from './place.ts'

const FIRST = 25
const STEP = 100

/** Fills `holder` with the first items, and with more on request. `frame` is what to show, if it wraps the holder. */
export function growingList<T>(
  name: string,
  holder: HTMLElement,
  items: readonly T[],
  render: (item: T) => HTMLElement,
  frame: HTMLElement = holder
): HTMLElement {
  // A search changes the length, and its list starts short again.
  const shown = kept<number>(`shown of the ${items.length} in ${name}`, FIRST)
  const more = button('', () => {
    // The button may disappear, so the focus moves to the first new item.
    const [first] = add(STEP)
    shown.set(holder.childElementCount)
    const target = first?.querySelector<HTMLElement>(':scope > summary') ?? first
    if (target === first) first?.setAttribute('tabindex', '-1')
    target?.focus()
  })
  function add(most: number): HTMLElement[] {
    const from = holder.childElementCount
    const added = items.slice(from, from + most).map(render)
    holder.append(...added)
    const left = items.length - holder.childElementCount
    more.textContent = left > STEP ? `Show ${STEP} more of ${number(left)}` : `Show the last ${left}`
    more.hidden = left === 0
    return added
  }
  add(shown.get())
  return el('div', { class: 'growing' }, [frame, more])
}
