// The documentation's commands that need npm, pytest, GoogleTest, a debugger, Chromium or ClickHouse, and its workflows.
// Run with: scripts/with-clickhouse.sh npm run test:tools
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'
import { codeBlocksOf, read } from '../docs/blocks.js'
import { follow } from '../docs/follow.js'
import { INSTALLED_PAGES } from '../docs/pages.js'
import { WORKFLOWS } from '../docs/workflows.js'
import { folder, ROOT } from '../support/cli.js'

test.each(Object.entries(INSTALLED_PAGES))('the commands of %s work as shown', follow, 300_000)

test.each(WORKFLOWS)('%s passes actionlint', (_, workflow) => {
  const { error, status, stdout } = spawnSync('actionlint', ['-'], { input: stringify(workflow), encoding: 'utf8' })
  expect({ error, status, stdout }).toEqual({ error: undefined, status: 0, stdout: '' })
})

test('the walk-through in docs/tools.md adds a tool', () => {
  const [log, code] = codeBlocksOf(read('docs/tools.md').split('## Adding a tool')[1]).map(({ text }) => text)
  const cwd = folder({ 'kiln.log': log, 'src/read/tools/kilntest/index.ts': code })
  for (const part of ['src', 'package.json']) cpSync(join(ROOT, part), join(cwd, part), { recursive: true })
  for (const part of ['node_modules', 'scripts']) symlinkSync(join(ROOT, part), join(cwd, part))
  const list = read('src/read/tools/index.ts').replace(/export const TOOLS.*= \[/, '$&kilntest,')
  writeFileSync(join(cwd, 'src/read/tools/index.ts'), `import { kilntest } from './kilntest/index.ts'\n${list}`)
  const printed = execFileSync('sh', ['-c', 'npm run bundle && node dist/cli.js kiln.log'], { cwd, encoding: 'utf8' })
  expect(printed).toMatch(/unconfirmed +cools .*\n +┃ got 95, want 90\n/)
})
