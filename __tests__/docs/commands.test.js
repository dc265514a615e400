// Runs the commands in the documentation. Those that need other programs are in __tests__/installed/docs.test.js.
import { parse } from 'yaml'
import { ALL_PAGES, firstLineMissing, read, stepsOf } from './blocks.js'
import { follow } from './follow.js'
import { INSTALLED_PAGES, QUICK_PAGES, RUN_BY_CI } from './pages.js'
import { WORKFLOWS } from './workflows.js'

test('every page with a shell block is followed by a test', () => {
  expect(Object.keys({ ...QUICK_PAGES, ...INSTALLED_PAGES }).sort()).toEqual(
    ALL_PAGES.filter(page => stepsOf(read(page)).length > 0).sort()
  )
})

test.each(Object.entries(QUICK_PAGES))('the commands of %s work as shown', follow)

test.each(Object.entries(RUN_BY_CI))('`%s` is run by CI', (_, line) => {
  expect(read('.ci/run')).toContain(line)
})

test.each(WORKFLOWS)('%s uses flake-triage, and gives the actions only inputs that they declare', (_, { jobs }) => {
  const steps = Object.values(jobs).flatMap(job => job.steps ?? [])
  const ours = steps.filter(({ uses }) => uses?.includes('flake-triage'))
  expect([...ours, ...steps.filter(({ run }) => run?.startsWith('flake-triage '))]).not.toEqual([])
  for (const step of ours) {
    const [, path] = /^OWNER\/flake-triage(.*)@v1$/.exec(step.uses)
    const declared = Object.keys(parse(read(`.${path}/action.yml`)).inputs)
    expect(declared).toEqual(expect.arrayContaining(Object.keys(step.with ?? {})))
  }
})

test('commands and their output are found in each kind of block', () => {
  const fenced = (lang, text) => `\`\`\`${lang}\n${text}\n\`\`\`\n\n`
  const page = [fenced('sh', 'a'), fenced('text', 'A'), fenced('sh', 'b'), 'Prose.\n\n', fenced('text', 'other')]
  expect(stepsOf([...page, fenced('console', '$ c \\\n  d\nC')].join(''))).toEqual([
    { script: 'a', shown: 'A' },
    { script: 'b', shown: '' },
    { script: 'c \\\n  d', shown: '\nC' }
  ])
})

test.each([
  ['1 passed\n…\nin … s', undefined],
  ['in 3 s\n1 passed', '1 passed'],
  ['2 passed', '2 passed'],
  ['passed', 'passed']
])('of the shown output %j, the line %j is missing', (shown, missing) => {
  expect(firstLineMissing(shown, '1 passed\n0 failed\nin 3 s\n')).toBe(missing)
})
