// Builds a GoogleTest project with a planted regression, flake and hang, and runs the real ctest on it twice.
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { quarantineOffers } from '../../src/judge/advice/quarantine.ts'
import { reproduceCommands } from '../../src/judge/advice/reproduce.ts'
import { folder, ROOT, runCli } from '../support/cli.js'
import { findingOf, verdicts } from '../support/triage.js'

const build = folder()
const shell = command => spawnSync('sh', ['-c', `${command} 2>&1`], { cwd: build, encoding: 'utf8' })
const triage = async (...files) => (await runCli([...files, '--json'], { cwd: build })).json

beforeAll(() => {
  execFileSync('cmake', ['-S', join(ROOT, '__tests__/fixtures/projects/gtest'), '-B', build])
  execFileSync('cmake', ['--build', build, '--target', 'planted'])
  for (const attempt of [1, 2])
    writeFileSync(
      join(build, `${attempt}.log`),
      shell(`ctest -L planted --output-on-failure --output-junit ${attempt}.xml`).stdout
    )
}, 300_000)

test.each(['log', 'xml'])('all three are named from the %s files', async kind => {
  expect(verdicts(await triage(`1.${kind}`, `2.${kind}`))).toEqual([
    'flaky Kiln.Flake (passes now)',
    'hang Door.Hang',
    'regression Kiln.Regression'
  ])
})

test('the offered command reproduces the regression, and the offered filter avoids the hang', async () => {
  const report = await triage('1.log', '2.log')
  const [command] = reproduceCommands(findingOf(report, 'Kiln.Regression'))
  expect(shell(command).stdout).toContain('[  FAILED  ] Kiln.Regression')
  const { stdout } = shell(`timeout 20 ./planted ${quarantineOffers(findingOf(report, 'Door.Hang'), report)[0].text}`)
  expect(stdout).toContain('[       OK ] Door.Shuts')
  expect(readFileSync(join(build, '1.log'), 'utf8')).not.toContain('Door.Shuts')
})
