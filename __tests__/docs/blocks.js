// Takes the commands, their shown output and the workflows out of the documentation.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { marked } from 'marked'
import { ROOT } from '../support/cli.js'

export const read = path => readFileSync(join(ROOT, path), 'utf8')

const markdownIn = folder =>
  readdirSync(join(ROOT, folder))
    .filter(name => name.endsWith('.md'))
    .map(name => join(folder, name))

/** The changelog tells of old releases, so its commands need not work today. */
export const ALL_PAGES = [...markdownIn('.'), ...markdownIn('docs')].filter(page => page !== 'CHANGELOG.md')

/** The code blocks of a page. One that `follows` has nothing between it and the block before. */
export function codeBlocksOf(markdown) {
  const tokens = []
  marked.walkTokens(marked.lexer(markdown), token => void (token.type !== 'space' && tokens.push(token)))
  return tokens.flatMap(({ type, lang, text }, index) =>
    type === 'code' ? { lang, text, follows: tokens[index - 1]?.type === 'code' } : []
  )
}

/** Each `$ ` line of a transcript, with its continuation lines and the output under it. */
const stepsOfTranscript = text =>
  text
    .split(/^\$ /m)
    .slice(1)
    .map(part => {
      const [script] = /^(?:.*[\\|]\n)*.*/.exec(part)
      return { script, shown: part.slice(script.length) }
    })

/** What a reader of the page would type, in order, with the output that the page shows for it. */
export const stepsOf = markdown =>
  codeBlocksOf(markdown).flatMap(({ lang, text }, index, blocks) => {
    if (text.startsWith('$ ')) return stepsOfTranscript(text)
    if (!/^(?:sh|bash|shell|console)$/.test(lang)) return []
    const next = blocks[index + 1]
    return { script: text, shown: next?.follows && next.lang === 'text' ? next.text : '' }
  })

/** The YAML blocks that use an action: whole workflows, jobs or steps. */
export const workflowPartsOf = markdown =>
  codeBlocksOf(markdown).flatMap(({ lang, text }) => (/^ya?ml$/.test(lang) && text.includes('uses:') ? text : []))

/** The first shown line that was not printed in its turn. `…` stands for any text, and with `anyNumbers` so do digits. */
export function firstLineMissing(shown, printed, { anyNumbers = false } = {}) {
  const plain = line => (anyNumbers ? line.replace(/\d+(?:[.,]\d+)*/g, '0') : line).trim()
  const lines = printed.split('\n').map(plain)
  let position = 0
  return shown
    .split('\n')
    .filter(line => /[^\s…]/.test(line))
    .find(line => {
      const parts = plain(line).split('…')
      const pattern = new RegExp(`^${parts.map(part => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('.*')}$`)
      position = lines.findIndex((candidate, index) => index >= position && pattern.test(candidate)) + 1
      return position === 0
    })
}
