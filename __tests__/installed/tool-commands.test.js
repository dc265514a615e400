// Runs each tool on its fixture project, and then the commands that are offered for the failure.
// The tools of the first table come from Debian. With ALL_TOOLS set, those of the second run too; see docs/tools.md.
import { spawnSync } from 'node:child_process'
import { appendFileSync, cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { toolNamed } from '../../src/read/tools/index.ts'
import { folder, pathWithCli, ROOT } from '../support/cli.js'
import { triageText } from '../support/triage.js'
import { failedNames, FIXTURES, jobLog, stepOf } from '../read/scenes.js'

const appendTo = file => (text, cwd) => (appendFileSync(join(cwd, file), `\n${text}\n`), '')

/** `exclude` applies an offer that is no option, and returns the options to add. */
const CHEAP = {
  jest: { job: 'npx jest' },
  tap: { job: 'bats test' },
  prove: { job: 'prove t' },
  unittest: { job: 'python3 -m unittest', exclude: null },
  rspec: { job: 'rspec', exclude: appendTo('spec/cart_spec.rb') },
  minitest: { job: 'ruby test/cart_test.rb' },
  phpunit: { job: 'phpunit tests' },
  doctest: { job: './cart', setUp: 'g++ cart.cpp -o cart' },
  'boost-test': { job: './cart', setUp: 'g++ cart.cpp -o cart -lboost_unit_test_framework' },
  meson: {
    job: 'meson test -C build --print-errorlogs',
    setUp: 'meson setup build',
    exclude: (text, cwd) => (shell(`sed -i "s/suite: 'cart'/suite: 'quarantined'/" meson.build`, cwd), text)
  }
}
const OTHERS = {
  vitest: { job: 'npx vitest run' },
  mocha: { job: 'npx mocha' },
  playwright: { job: 'npx playwright test' },
  'node-test': { job: 'node --test' },
  go: { job: 'go test ./...' },
  cargo: { job: 'cargo test' },
  nextest: { job: 'cargo nextest run --no-fail-fast' },
  surefire: { job: 'mvn test' },
  gradle: { job: 'gradle --offline --no-daemon test', exclude: appendTo('build.gradle') },
  dotnet: { job: 'dotnet test out/Shop.TestAdapter.dll', setUp: 'scene() { :; }; keep() { :; }; source scenes.sh' },
  bazel: { job: 'bazel test -- //cart/...' }
}

const env = { ...process.env, PATH: pathWithCli() }

function shell(command, cwd, variables = '') {
  const script = `source ${JSON.stringify(join(FIXTURES, 'environment.sh'))}; ${variables} exec 2>&1; ${command}`
  const { stdout, status } = spawnSync('bash', ['-c', script], { cwd, env, encoding: 'utf8' })
  return { status, log: jobLog(stdout, status, command) }
}

test.each(Object.entries({ ...CHEAP, ...(process.env.ALL_TOOLS && OTHERS) }))(
  "%s's commands select and exclude just the test",
  async (tool, { job, setUp = 'true', exclude = text => text }) => {
    const cwd = folder()
    cpSync(join(FIXTURES, tool, 'project'), cwd, { recursive: true })
    symlinkSync(join(process.env.JS_TOOLS ?? ROOT, 'node_modules'), join(cwd, 'node_modules'))
    expect(shell(setUp, cwd).status).toBe(0)
    const { log } = shell(job, cwd)
    const subjects = (await triageText(log)).findings.flatMap(finding => finding.subjects)
    const failed = failedNames(await stepOf(log))
    expect(failed.length).toBeGreaterThan(0)

    const linesOf = name => {
      const { command, shortCommand } = subjects.find(({ test }) => test === name)
      return shortCommand ? [command, shortCommand] : [command]
    }
    for (const name of failed)
      for (const command of linesOf(name)) {
        const selected = shell(command, cwd)
        expect([command, failedNames(await stepOf(selected.log))]).toEqual([command, [name]])
        expect(selected.status).not.toBe(0)
      }
    const [name] = failed
    for (const command of linesOf(name)) {
      expect([command, shell(command, cwd, 'export FIXED=1;').status]).toEqual([command, 0])
      const missing = command.replace(/iscount|cart\.t\b/g, 'x$&')
      expect(missing).not.toBe(command)
      expect([missing, shell(missing, cwd, 'export FIXED=1;').status === 0]).toEqual([missing, false])
    }

    const offer = exclude && toolNamed(tool).commands.exclude?.([name], false)
    if (!offer) return
    const rest = await stepOf(shell(`${job} ${exclude(offer.text, cwd)}`, cwd).log)
    expect([offer.text, failedNames(rest)]).toEqual([offer.text, failed.slice(1)])
    expect(rest.sessions.some(({ finished }) => finished)).toBe(true)
  },
  300_000
)
