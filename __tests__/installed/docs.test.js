// The documentation's commands that need npm, pytest, GoogleTest, a debugger, Chromium or ClickHouse, and its workflows.
// Run with: scripts/with-clickhouse.sh npm run test:tools
import { spawnSync } from 'node:child_process'
import { stringify } from 'yaml'
import { follow } from '../docs/follow.js'
import { INSTALLED_PAGES } from '../docs/pages.js'
import { WORKFLOWS } from '../docs/workflows.js'

test.each(Object.entries(INSTALLED_PAGES))('the commands of %s work as shown', follow, 300_000)

test.each(WORKFLOWS)('%s passes actionlint', (_, workflow) => {
  const { error, status, stdout } = spawnSync('actionlint', ['-'], { input: stringify(workflow), encoding: 'utf8' })
  expect({ error, status, stdout }).toEqual({ error: undefined, status: 0, stdout: '' })
})
