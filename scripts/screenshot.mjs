// Draws the pictures in docs/images from the built command and a simulated run.
// Usage: node scripts/screenshot.mjs [input] [folder]. CHROMIUM names the browser.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { marked } from 'marked'
import { chromium } from 'playwright-core'

const [input = 'examples/submodule-bump', folder = 'docs/images'] = process.argv.slice(2)
const PHONE = { width: 390, height: 760 }

/** Close to the way that GitHub shows Markdown. */
const GITHUB_STYLE = `
  body { font: 14px/1.5 sans-serif; color: #1f2328; margin: 16px; overflow-wrap: break-word }
  h2 { margin-top: 0; border-bottom: 1px solid #d1d9e0; padding-bottom: 6px; line-height: 1.25 }
  p, pre, blockquote, details, table { margin: 0 0 12px }
  a { color: #0969da }
  hr { border: 0; height: 3px; margin: 18px 0; background: #d1d9e0 }
  blockquote { padding: 0 1em; border-left: 4px solid #d1d9e0 }
  table { border-collapse: collapse; display: block; overflow: auto }
  td, th { border: 1px solid #d1d9e0; padding: 6px 13px }
  code { font: 85% monospace; background: #818b981f; border-radius: 6px; padding: 2px 5px; white-space: break-spaces }
  pre { background: #f6f8fa; border-radius: 6px; padding: 14px; overflow: auto }
  pre code { background: none; padding: 0; white-space: pre }`

const scratch = mkdtempSync(join(tmpdir(), 'screenshot-'))
const [pageFile, rendererFile] = [join(scratch, 'page.html'), join(scratch, 'summary.mjs')]
const report = JSON.parse(execFileSync(process.execPath, ['dist/cli.js', input, '--json', '--html', pageFile]))
await build({
  entryPoints: ['src/render/markdown/summary.ts'],
  outfile: rendererFile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url)"
  }
})
const { renderSummary, SUMMARY_BYTES } = await import(pathToFileURL(rendererFile))
const summary = marked.parse(renderSummary(report, { maxBytes: SUMMARY_BYTES }))

const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update']
})

async function pictureOf(load, options, shot = {}) {
  const page = await browser.newPage({ offline: true, ...options })
  await load(page)
  const picture = await page.screenshot(shot)
  await page.close()
  return picture
}

const loadSummary = page => page.setContent(`<!doctype html><style>${GITHUB_STYLE}</style>${summary}`)
const loadPage =
  (anchor = '') =>
  page =>
    page.goto(pathToFileURL(pageFile).href + anchor)

/** Puts pictures side by side in a file. */
function saveRow(name, pictures) {
  const images = pictures.map(picture => `<img src="data:image/png;base64,${picture.toString('base64')}">`)
  const style = 'body { display: flex; gap: 16px; margin: 0; align-items: start } img { border: 1px solid #d1d9e0 }'
  const load = page => page.setContent(`<!doctype html><style>${style}</style>${images.join('')}`)
  return pictureOf(load, { viewport: { width: 100, height: 100 } }, { path: join(folder, name), fullPage: true })
}

mkdirSync(folder, { recursive: true })
await pictureOf(
  loadSummary,
  { viewport: { width: 860, height: 100 } },
  { path: join(folder, 'summary.png'), fullPage: true }
)
await pictureOf(
  async page => {
    await loadSummary(page)
    const { y, height } = await page.locator('p', { hasText: 'Next:' }).first().boundingBox()
    await page.setViewportSize({ width: 860, height: Math.floor(y + height) + 12 })
  },
  { viewport: { width: 860, height: 600 } },
  { path: join(folder, 'first-finding.png') }
)
const desktop = { viewport: { width: 820, height: 1000 } }
await saveRow('page.png', [await pictureOf(loadPage(), desktop), await pictureOf(loadPage('#timeline'), desktop)])
await saveRow('phone.png', [
  await pictureOf(loadSummary, { viewport: PHONE }),
  await pictureOf(loadPage(), { viewport: PHONE }),
  await pictureOf(loadPage(), { viewport: PHONE, colorScheme: 'dark' })
])
await browser.close()
rmSync(scratch, { recursive: true })
