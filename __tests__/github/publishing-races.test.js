// Two triages publish at once, against the stand-in for GitHub. One of them is held before each of its requests in turn.
import { annotate } from '../../src/action/annotate.ts'
import { comment } from '../../src/action/comment.ts'
import { Repository } from '../../src/github/repository.ts'
import { rankOf } from '../../src/github/publish/rank.ts'
import { PULL, REPO, withGithub } from '../support/github.js'
import { A, fails, ran } from '../support/scenes.js'
import { cases, reseed, run } from '../support/simulate.js'
import { triage } from '../support/triage.js'

const SOURCE = 'test/plan.cpp'
reseed(3)
const tests = cases(10)
const failing = line => ran(tests, { ...fails(tests[1].name), file: SOURCE, line })
const world = { run: run({ [A]: [failing(1)] }), tree: [SOURCE], checkSchema: true }

/** What a triage of that run and attempt would publish. The attempt fails at `line`, if one is given. */
async function result(id, attempt, line, status = 'completed') {
  const report = await triage({ run: run({ [A]: [line ? failing(line) : ran(tests)] }) })
  Object.assign(report.run, { sha: world.run.sha, url: `https://gh.example/${id}/${attempt}/${status}` })
  return { report, line, rank: rankOf({ id, attempt, status }) }
}

async function publish({ url }, token, { report, rank }, hasCheck = true) {
  const repository = new Repository({ token, apiUrl: url, maxRequests: 200, maxMs: 30_000 }, REPO)
  const identity = { name: 'flake-triage (CI)', commentKey: '9', isShared: false, rank }
  if (hasCheck) expect(await annotate(repository, report, identity, [])).toEqual([])
  await comment(repository, report, { ...identity, pull: PULL, actions: [], hasCheck })
}

/** Yields what GitHub is left with when all of `quick` happens just before each request of `slow`, one after another. */
async function* interleavings({ before, slow, quick, hasCheck }) {
  for (let heldAt = 1, wasHeld = true; wasHeld; heldAt++) {
    let github
    let requests = 0
    const delay = ({ headers }) =>
      headers.authorization.endsWith('slow') && ++requests === heldAt && publish(github, 'quick', quick, hasCheck)
    const seen = await withGithub({ ...world, delay }, async served => {
      github = served
      if (before) await publish(github, 'earlier', before, hasCheck)
      await publish(github, 'slow', slow, hasCheck)
      wasHeld = requests >= heldAt
      if (!wasHeld) await publish(github, 'quick', quick, hasCheck)
      return github.seen
    })
    yield seen
  }
}

function expectOnly({ report, line }, { checks, comments }) {
  const lastWritten = checks.toSorted((a, b) => a.completed_at.localeCompare(b.completed_at)).at(-1)
  for (const shown of [checks.at(-1), lastWritten]) {
    expect(shown).toMatchObject({ details_url: report.run.url, conclusion: line ? 'failure' : 'success' })
    expect(shown.annotations.map(annotation => annotation.start_line)).toEqual(line ? [line] : [])
  }
  expect(comments).toMatchObject([{ body: expect.stringContaining(`(${report.run.url})`) }])
}

test.each([
  ['a later attempt, on an empty pull request', [7, 1, 10], [7, 2, 20], undefined],
  ['a later run, after an earlier run', [7, 3, 10], [8, 1, 20], [6, 1, 5]],
  ['a finished attempt, after the same one unfinished', [7, 2, 10, 'queued'], [7, 2, 20], [7, 2, 10, 'queued']]
])('%s, wins in every order of writes', async (_, olderOne, newerOne, earlier) => {
  const [older, newer] = [await result(...olderOne), await result(...newerOne)]
  const before = earlier && (await result(...earlier))
  for await (const seen of interleavings({ before, slow: older, quick: newer })) expectOnly(newer, seen)
  for await (const seen of interleavings({ before, slow: newer, quick: older })) expectOnly(newer, seen)
})

test('a green result that a late edit overwrote is restored as one line', async () => {
  const [before, slow, quick] = [await result(6, 1, 5), await result(7, 1, 10), await result(8, 1)]
  for await (const seen of interleavings({ before, slow, quick })) {
    expectOnly(quick, seen)
    expect(seen.comments[0].body).toMatch(/^<!-- flake-triage 9 -->\n.*Passed.*$/)
  }
})

test('two first comments end as one with the newer text, also without a check', async () => {
  const [older, newer] = [await result(7, 1, 10), await result(7, 2, 20)]
  for (const [slow, quick] of [
    [older, newer],
    [newer, older]
  ])
    for await (const { comments } of interleavings({ slow, quick, hasCheck: false }))
      expect(comments).toMatchObject([{ body: expect.stringContaining(`(${newer.report.run.url})`) }])
})

test('four triages that run in step leave one comment, and the newest result', async () => {
  const results = await Promise.all([2, 4, 4, 1].map(attempt => result(7, attempt, attempt)))
  await withGithub({ ...world, latency: 20 }, async github => {
    await Promise.all(results.map(one => publish(github, 'any', one)))
    expectOnly(results[1], github.seen)
  })
})
