import { isRunnersStep, onlySetsUp, onlyWindsUp } from '../../../src/judge/work/step-kinds.ts'

const output = facts => ({ title: '', sessions: [], ...facts })

test.each([
  ['Set up job', true],
  ['Set up runner', true],
  ['Initialize containers', true],
  ['Stop containers', true],
  ['Complete job', true],
  ['Complete runner', true],
  ['Pull ghcr.io/shop/builder', true],
  ['Pull alpine:latest', true],
  ['Pre Checkout', true],
  ['Post Run actions/checkout@v5', true],
  ['Set up job queue', false],
  ['Test Set up job', false],
  ['Pull requests', false],
  ['Pull and test a/b', false],
  ['Postgres tests', false]
])('whether the runner adds a step named "%s": %s', (name, expected) => {
  expect(isRunnersStep(name)).toBe(expected)
})

describe('a step that only sets up', () => {
  test.each([
    ['one that the runner adds', 'Set up job', {}, true],
    ["not the workflow's own step of that name", 'Set up job', { title: './test.sh' }, false],
    ["one of a profile's", 'Driver / GPU sanity check', {}, true],
    ['an action that fetches', 'Sources', { title: 'actions/checkout@v5' }, true],
    ['the same, known only by its default name', 'Run actions/checkout@v5', {}, true],
    ['not a name that only holds the action', 'Fix actions/checkout@v5', {}, false],
    ['not an action that reports', 'Upload', { title: 'actions/upload-artifact@v5' }, false],
    ['not one that ran tests', 'Sources', { title: 'actions/checkout@v5', sessions: [{}] }, false],
    ['not one that only sounds like it', 'Install dependencies', {}, false]
  ])('%s', (_, name, facts, expected) => {
    expect(onlySetsUp(name, output(facts))).toBe(expected)
  })

  test.each([
    ['pip install numpy', true],
    ['sudo apt-get install gdb', true],
    ['set -e\nV=1\ncd deps\ncurl -O example.test/a.tar\ntar xf a.tar', true],
    ['mkdir a\nexport A=1\necho a\nsource env\nwget example.test/a.zip\nunzip a.zip', true],
    ['pip install numpy\npytest', false],
    ['pip install numpy\nsetup', false],
    ['pip install numpy\nreset', false],
    ['pip install numpy\nif then', false],
    ['mkdir build', false]
  ])('the script %j: %s', (script, expected) => {
    expect(onlySetsUp('Step', output({ title: 'script', script: script.split('\n') }))).toBe(expected)
  })
})

test.each([
  ['one that the runner adds', 'Stop containers', undefined, true],
  ["not the workflow's own step with such a name", 'Post checks', output({ title: './check.sh' }), false],
  ['an action that reports', 'Upload', output({ title: 'actions/upload-artifact@v5' }), true],
  ['the same with no log', 'Run actions/upload-artifact@v5', undefined, true],
  ['not an action that fetches', 'Run actions/checkout@v5', undefined, false],
  ['not one that only sounds like it', 'Upload results', undefined, false]
])('a step that only winds up: %s', (_, name, logged, expected) => {
  expect(onlyWindsUp(name, logged)).toBe(expected)
})
