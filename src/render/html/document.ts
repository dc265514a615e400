import { createHash } from 'node:crypto'
import script from 'inline:./browser/main.ts'
import styles from 'inline:./styles/page.css'
import { oneLine } from '../../text/plain-text.ts'
import { DATA_ID, type PageData } from './page-data.ts'

const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`

/** The page loads nothing and runs only its inline script, which may not turn a string into markup. */
const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(script)}`,
  `style-src ${hashOf(styles)}`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'"
].join('; ')

const escape = (text: string): string => oneLine(text).replace(/[&<>]/g, char => `&#${char.charCodeAt(0)};`)

/** With no `<` in it, the data can neither end its element nor open a comment. */
const embed = (data: PageData): string => JSON.stringify(data).replaceAll('<', '\\u003c')

/** The HTML file. The browser builds the content from `data`, and only the parts that the reader opens. */
export const renderDocument = (title: string, data: PageData): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${escape(title)} · flake-triage</title>
<link rel="icon" href="data:,">
<style>${styles}</style>
</head>
<body>
<noscript><h1>${escape(title)}</h1><p>The rest of this page needs JavaScript. It uses no network.</p></noscript>
<script type="application/json" id="${DATA_ID}">${embed(data)}</script>
<script>${script}</script>
</body>
</html>
`
