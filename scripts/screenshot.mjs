// Draws the example's job summary into docs/images/summary.png, with a style sheet close to GitHub's.
// Usage: node scripts/screenshot.mjs [width] [file]. CHROMIUM names the browser.
import { execFileSync } from 'node:child_process'
import { build } from 'esbuild'
import { marked } from 'marked'
import { chromium } from 'playwright-core'

const [width = '860', path = 'docs/images/summary.png'] = process.argv.slice(2)
const { outputFiles } = await build({
  entryPoints: ['src/render/markdown/summary.ts'],
  bundle: true,
  format: 'esm',
  write: false
})
const { renderSummary, SUMMARY_BYTES } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)
const report = JSON.parse(
  execFileSync(process.execPath, ['dist/cli.js', 'examples/submodule-bump', '--json'], { encoding: 'utf8' })
)

const STYLE = `
  body { font: 14px/1.5 sans-serif; color: #1f2328; margin: 16px; overflow-wrap: break-word }
  h2 { margin-top: 0; border-bottom: 1px solid #d1d9e0; padding-bottom: 6px }
  a { color: #0969da; text-decoration: none }
  table { border-collapse: collapse; display: block; overflow: auto; margin-bottom: 16px }
  td, th { border: 1px solid #d1d9e0; padding: 6px 13px; line-height: 1.7 }
  tr:nth-child(2n) { background: #f6f8fa }
  code { font: 85% monospace; background: #818b981f; border-radius: 6px; padding: 2px 5px }
  pre { background: #f6f8fa; border-radius: 6px; padding: 14px; overflow: auto }
  pre code { background: none; padding: 0 }
  details { margin-bottom: 10px }`

const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim()
const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] })
const page = await browser.newPage({ viewport: { width: Number(width), height: 400 } })
await page.setContent(
  `<!doctype html><style>${STYLE}</style>${marked.parse(renderSummary(report, { maxBytes: SUMMARY_BYTES }))}`
)
if (process.env.OPEN) await page.$$eval('details', all => all.forEach(one => (one.open = true)))
await page.screenshot({ path, fullPage: true })
await browser.close()
