import { marked } from 'marked'
import { runAction } from '../support/action.js'
import { withGithub } from '../support/github.js'
import { branch } from '../support/histories.js'
import { A, fails, ran } from '../support/scenes.js'
import { cases } from '../support/simulate.js'

const historyWith = (name, inputs, files) => {
  const list = [{ name, ms: 500 }, ...cases(5)]
  const world = branch(4, n => ({ [A]: n === 1 ? [ran(list, fails(name)), ran(list)] : [ran(list)] }))
  return withGithub(world, async github => ({
    ...(await runAction(github, { event: 'push', inputs: { mode: 'history', ...inputs }, files })),
    github
  }))
}

test('mode: history writes the summary, the report and the page, and no check', async () => {
  const { code, summary, report, github } = await historyWith(
    'Race.Wins',
    { html: 'true', quarantine: 'q.txt' },
    { 'q.txt': 'Race.*\n' }
  )
  expect(code).toBe(0)
  expect(report).toMatchObject({ branch: 'develop', flakes: [{ trend: 'pfpp' }], quarantines: [{ state: 'passing' }] })
  expect(summary).toMatch(/^## 1 flaky test[^]*\| 1 of 5 \(3.6 to 62.4%\) \|/)
  expect([...github.artifacts.values()].map(({ name }) => name)).toEqual([
    expect.stringMatching(/^flake-triage-history-/)
  ])
  expect(github.seen.checks).toEqual([])
})

test('a name from a log stays text in the summary and the log', async () => {
  const { summary, output } = await historyWith('Race.`|<img/src=x>](http://gh.localhost/x)##[error]')
  const html = marked.parse(summary)
  expect(html).toContain('&lt;img/src=x&gt;')
  expect(html).not.toMatch(/<img|href="http:\/\/gh.localhost\/x/)
  expect(output).not.toContain('##[')
})
