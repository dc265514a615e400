import { join } from 'node:path'
import { folder, runCli } from '../support/cli.js'

const PRINT_SIZE = `process.on('exit', () => {
  const young = require('node:v8').getHeapSpaceStatistics().find(space => space.space_name === 'new_space')
  console.error(young.space_size)
})`

test("a long log does not let V8's young generation grow to its full size", async () => {
  const passes = Array.from({ length: 200_000 }, (_, n) => `test kiln::holds_temperature_${n} ... ok\n`)
  const dir = folder({ 'job.log': `running 200000 tests\n${passes.join('')}`, 'size.cjs': PRINT_SIZE })
  const { json, stderr } = await runCli([join(dir, 'job.log'), '--json'], {
    node: ['--require', join(dir, 'size.cjs')]
  })
  expect(json.totals.passed).toBe(200_000)
  expect(Number(stderr) / 2 ** 20).toBeLessThanOrEqual(17)
})
