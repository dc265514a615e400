import { button, el } from './dom.ts'

/** Deeper indentation would leave a phone no room for the text. */
const MOST_INDENT = 12

/** A long line wraps below its first word, so nothing is clipped and YAML still shows its structure. */
function wrappingLine(text: string): HTMLElement {
  const line = el('span', {}, text)
  line.style.setProperty('--indent', `${Math.min(MOST_INDENT, text.search(/[^ ]|$/)) + 2}ch`)
  return line
}

export const codeBlock = (text: string): HTMLElement => el('pre', {}, text.split(/(?<=\n)/).map(wrappingLine))

/** A block with a button that copies it, or selects it where the browser withholds the clipboard. */
export function copyBlock(text: string): HTMLElement {
  const block = codeBlock(text)
  const copy = button('Copy', () => void copyText())
  async function copyText(): Promise<void> {
    try {
      await navigator.clipboard.writeText(block.textContent)
      copy.textContent = 'Copied'
    } catch {
      getSelection()?.selectAllChildren(block)
      copy.textContent = 'Selected'
    }
  }
  copy.setAttribute('aria-live', 'polite')
  copy.addEventListener('blur', () => (copy.textContent = 'Copy'))
  return el('div', { class: 'copy' }, [block, copy])
}
