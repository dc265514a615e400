import { folder, runCli } from '../support/cli.js'
import { REPO, withGithub } from '../support/github.js'
import { branch, gtestLog, repeatedLog, rowsIn } from '../support/histories.js'
import { A, B, fails, navi, ran, suite } from '../support/scenes.js'
import { cases, gtest, gtestXml, on, run } from '../support/simulate.js'

const T = 'All/Race.Wins/3'
const list = [{ name: T, ms: 500 }, ...cases(2)]
const exported = async (args, options) => rowsIn((await runCli(['export', ...args], options)).stdout)

test('a run gives a row for each test of each execution, green jobs too', async () => {
  const world = { run: run({ [A]: [on(navi(1), suite(list, fails(T))), ran(list)], [B]: [ran(cases(4))] }) }
  const url = `http://gh.localhost/${REPO}/actions/runs/${world.run.id}`
  const rows = await withGithub(world, github => exported([url], { github }))
  expect(rows).toHaveLength(3 + 3 + 4)
  expect(rows.filter(row => row.test === T)).toMatchObject([
    {
      repository: REPO,
      run_id: world.run.id,
      attempt: 1,
      host: 'lab-navi-1',
      status: 'failed',
      architecture: 'gfx1201'
    },
    { attempt: 2, status: 'passed', family: 'All/Race.Wins/*', fingerprint: '' }
  ])
})

test('a repository gives its newest runs', async () => {
  const world = branch(7, () => ({ [A]: [ran(list)] }))
  const rows = await withGithub(world, github => exported([REPO, '--history-runs', '6'], { github }))
  expect(rows.filter(row => row.test === T).map(row => row.run_id)).toEqual(world.base.slice(0, 6).map(({ id }) => id))
})

test('repeats are numbered, and local files give the same rows each time', async () => {
  const path = folder({ '1.log': repeatedLog(2, [T]), '2.log': repeatedLog(1, [T]) })
  const rows = await exported([path])
  expect(rows.map(row => row.try_number)).toEqual([1, 2, 1])
  expect(rows[0].job_id).not.toBe(rows[2].job_id)
  expect(await exported([path])).toEqual(rows)
})

test('a log and its report give each row once, without secrets', async () => {
  const token = `ghp_${'a1'.repeat(18)}`
  const stream = gtest([...list, { name: `Login.With/${token}`, ms: 1 }], { fail: { [T]: `refused ${token}` } })
  const files = { 'out.log': stream.lines.map(([, line]) => line).join('\n'), 'gtest.xml': gtestXml(stream) }
  const { stdout } = await runCli(['export', folder(files)])
  expect(rowsIn(stdout)).toHaveLength(4)
  expect(stdout).toContain('refused ***')
  expect(stdout).not.toContain(token)
})

test('passes that a log does not name are reported on standard error', async () => {
  const { stdout, stderr } = await runCli(['export', folder({ 'a.log': gtestLog([[T, 'p']], { brief: true }) })])
  expect({ stdout, stderr }).toEqual({ stdout: '', stderr: expect.stringContaining('1 pass: not named') })
})

test.each([
  [[], /Give export/],
  [['logs/gone.log'], /no file or folder logs\/gone\.log/],
  [['.', '--branch', 'main'], /--branch does not apply/]
])('export %j exits 2', async (args, message) => {
  expect(await runCli(['export', ...args])).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
})
