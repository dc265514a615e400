import { button, el } from './dom.ts'

/** Wrapped YAML would read as wrongly indented, so it scrolls. */
export const codeBlock = (text: string, language = 'text'): HTMLElement =>
  el('pre', language === 'yaml' ? { class: 'unwrapped', tabindex: '0' } : {}, text)

/** A block with a button that copies it, or selects it where the browser withholds the clipboard. */
export function copyBlock(text: string, language: string): HTMLElement {
  const block = codeBlock(text, language)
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
