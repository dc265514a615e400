// Run with: scripts/with-clickhouse.sh npm run test:tools
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { wilson } from '../../src/judge/compare/statistics.ts'
import { folder, ROOT, runCli } from '../support/cli.js'
import { REPO, withGithub } from '../support/github.js'
import { branch, rowsIn } from '../support/histories.js'
import { A, B, fails, navi, suite } from '../support/scenes.js'
import { cases, on } from '../support/simulate.js'

const { CLICKHOUSE_URL } = process.env
const database = `flake_triage_${process.pid}`
const sql = path => readFileSync(join(ROOT, path), 'utf8')

async function send(body, parameters = { database }) {
  const options = { default_format: 'JSONEachRow', output_format_json_quote_64bit_integers: 0, ...parameters }
  const response = await fetch(`${CLICKHOUSE_URL}/?${new URLSearchParams(options)}`, { method: 'POST', body })
  if (!response.ok) throw new Error(await response.text())
  return rowsIn(await response.text())
}
const insert = rows => send(rows, { database, query: 'INSERT INTO test_executions FORMAT JSONEachRow' })

let exported

beforeAll(async () => {
  if (!CLICKHOUSE_URL) throw new Error('Run this through scripts/with-clickhouse.sh.')
  const list = [{ name: 'Race.Wins', ms: 500 }, { name: 'Plain.Breaks', ms: 500 }, ...cases(20)]
  const other = cases(20, 60)
  const world = branch(8, n => ({
    [A]:
      n === 2 || n === 5
        ? [on(navi(0), suite(list, fails('Race.Wins'))), on(navi(2), suite(list))]
        : [on(navi(n % 4), suite(list, { pace: n % 4 === 3 ? 3 : 1, ...(n > 5 && fails('Plain.Breaks')) }))],
    [B]: [on(navi(9), suite(other))]
  }))
  exported = (await withGithub(world, github => runCli(['export', REPO], { github }))).stdout
  await send(`CREATE DATABASE ${database}`, {})
  await send(sql('schemas/clickhouse.sql'))
  await insert(exported)
  await insert(exported)
})
afterAll(() => CLICKHOUSE_URL && send(`DROP DATABASE IF EXISTS ${database}`, {}))

test('the table has the columns of a row, and rows that are imported twice count once', async () => {
  const rows = rowsIn(exported)
  expect((await send('DESCRIBE TABLE test_executions')).map(({ name }) => name)).toEqual(Object.keys(rows[0]))
  expect(
    await send(
      `SELECT count() AS n, toUInt32(max(started_at)) AS last FROM test_executions FINAL WHERE repository = '${REPO}'`
    )
  ).toEqual([{ n: rows.length, last: Math.max(...rows.map(row => row.started_at)) }])
})

test('the flake rate lists the flake with its interval, and not the test that broke', async () => {
  const { low, high } = wilson(2, 10)
  expect(await send(sql('examples/clickhouse/flake-rate.sql'))).toMatchObject([
    { test: 'Race.Wins', flakes: 2, executions: 10, low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) }
  ])
})

test('the slow host comes first, and not the one that runs the longest tests', async () => {
  const [first, ...others] = await send(sql('examples/clickhouse/slow-hosts.sql'))
  expect(first).toMatchObject({ machine: 'lab-navi-3', pace: expect.closeTo(3, 0), slow_jobs: 2, jobs: 2 })
  expect(others.map(host => host.slow_jobs)).toEqual([0, 0, 0, 0])
})

test('a local report with odd text and no times is imported as it is', async () => {
  const xml = `<testsuite name="s"><testcase classname="c" name="é 😀 \\ ##[x]"><failure message="a&#10;${'😀'.repeat(900)}"/></testcase></testsuite>`
  await insert((await runCli(['export', folder({ 'r.xml': xml })])).stdout)
  expect(await send("SELECT test, status, duration_ms FROM test_executions WHERE repository = ''")).toEqual([
    { test: 'c.é 😀 \\ ##[x]', status: 'failed', duration_ms: null }
  ])
})
