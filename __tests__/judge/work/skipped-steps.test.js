import { isHarmlessByName, stepsLeftOut, wasHarmless } from '../../../src/judge/work/steps.ts'
import { actionStep, declaredJob, declaredStep, greenJob, redJob, scriptStep } from '../../support/job-facts.js'

const UPLOAD = 'actions/upload-artifact@v5'
const skipped = (name, facts) => ({
  name: `the step \`${name}\``,
  state: 'skipped',
  harmless: false,
  remedy: 'give it `if: ${{ !cancelled() }}`',
  ...facts
})
const HARMLESS = { harmless: true }
const UNSEEN = { doubt: 'Neither the workflow file nor a green run of the base shows what it does.' }

test.each([
  [`Run ${UPLOAD}`, true],
  [`Run ${UPLOAD} twice`, false],
  [`Dry Run ${UPLOAD}`, false],
  ['Run shop/checks@v1', false],
  ['Upload', false],
  ['Complete job', true],
  ['Pull ghcr.io/shop/builder', true],
  ['Post Check out', true],
  ['Pre Check out', true],
  ['Post deployment tests', false],
  ['Pre release checks', false]
])('whether the name "%s" shows a step to be harmless: %s', (name, expected) => {
  expect(isHarmlessByName(name, redJob({ steps: { 'Check out': 'success', Test: 'failure' } }))).toBe(expected)
})

test.each([
  ['its script only prints', [scriptStep('echo done', { name: 'Two' })], true],
  ['its script checks something', [scriptStep('./lint.sh', { name: 'Two' })], false],
  ['one of its parts does', [actionStep(UPLOAD, { name: 'Two' }), scriptStep('./lint.sh', { name: 'Two' })], false],
  ['it is known by its title', [scriptStep('echo done', { title: 'Two' })], true],
  ['its output went under the next name', [scriptStep('echo done', { name: 'Three' })], true],
  ['only an earlier step has output', [scriptStep('echo done', { name: 'One' })], false],
  ['the next step checks', [scriptStep('echo', { name: 'Two' }), scriptStep('./lint.sh', { name: 'Three' })], true],
  ['its log was not read', undefined, false]
])('whether a step was harmless if %s', (_, loggedSteps, expected) => {
  const steps = { One: 'success', Two: 'success', Three: 'success' }
  expect(wasHarmless('Two', greenJob({ steps, loggedSteps }))).toBe(expected)
})

describe("the steps that GitHub's record shows as skipped", () => {
  test.each([
    ['one after the failure counts', { Test: 'failure', Lint: 'skipped' }, [skipped('Lint', UNSEEN)]],
    ['so does one after a cancelled step', { Test: 'cancelled', Lint: 'skipped' }, [skipped('Lint', UNSEEN)]],
    ['one before it has a condition of its own', { Build: 'success', Lint: 'skipped', Test: 'failure' }, []],
    ['so has one in a job with no failed step', { Test: 'success', Lint: 'skipped' }, []],
    ['one that ran all the same does not count', { Test: 'failure', Lint: 'success' }, []],
    [
      'a known action is harmless',
      { Test: 'failure', [`Run ${UPLOAD}`]: 'skipped' },
      [skipped(`Run ${UPLOAD}`, { ...HARMLESS, ...UNSEEN })]
    ]
  ])('%s', (_, steps, expected) => {
    expect(stepsLeftOut(redJob({ steps }), undefined, [])).toEqual(expected)
  })

  const red = redJob({ steps: { Test: 'failure', Last: 'skipped' } })
  const green = (script, ...conclusions) =>
    greenJob({
      steps: [['Test', 'success'], ...conclusions.map(conclusion => ['Last', conclusion])],
      loggedSteps: [scriptStep(script, { name: 'Last' })]
    })

  test.each([
    ['it ran a check', green('./lint.sh', 'success'), [skipped('Last')]],
    ['it only printed', green('echo done', 'success'), [skipped('Last', HARMLESS)]],
    ['it was skipped too', green('./lint.sh', 'skipped'), []],
    ['one of two with its name ran', green('./lint.sh', 'skipped', 'success'), [skipped('Last')]],
    ['the record has no such step', green('echo done'), [skipped('Last', UNSEEN)]]
  ])('where the job was green, %s', (_, lastGreen, expected) => {
    expect(stepsLeftOut(red, lastGreen, [])).toEqual(expected)
  })

  test('a new step is not judged by another step of the green job', () => {
    const lastGreen = greenJob({ steps: { Say: 'success' }, loggedSteps: [scriptStep('echo done', { name: 'Say' })] })
    expect(stepsLeftOut(red, lastGreen, [])).toEqual([skipped('Last', UNSEEN)])
  })

  const prints = declaredStep('Last', 'echo done')
  const checks = declaredStep('Last', './lint.sh')

  test.each([
    ['it only prints', 'test', [declaredStep('Test', 'pytest'), prints], undefined, HARMLESS],
    ['it now checks, unlike on the base', 'test', [checks], green('echo done', 'success'), {}],
    ['one of two with its name checks', 'test', [prints, checks], undefined, {}],
    ["only another job's step has its name", 'docs', [prints], undefined, UNSEEN]
  ])('in the workflow file, %s', (_, job, steps, lastGreen, expected) => {
    expect(stepsLeftOut(red, lastGreen, [declaredJob(job, { steps })])).toEqual([skipped('Last', expected)])
  })
})

describe('the steps that only a log shows', () => {
  const logged = (titles, facts) => titles.map(title => scriptStep(title, facts))
  const failed = facts => scriptStep('pytest', { failed: true, ...facts })
  const leftOut = (here, inGreen) =>
    stepsLeftOut(redJob({ loggedSteps: here }), inGreen && greenJob({ loggedSteps: inGreen }), [])

  test.each([
    ['a later step is missing', [failed()], ['pytest', 'mypy'], [skipped('mypy')]],
    ['a harmless one is missing', [failed()], ['pytest', 'echo done'], [skipped('echo done', HARMLESS)]],
    ['the later step ran', [failed(), scriptStep('mypy')], ['pytest', 'mypy'], []],
    ['only an earlier step is missing', [failed()], ['mypy', 'pytest'], []],
    ['it ran only before', [scriptStep('mypy'), failed()], ['mypy', 'pytest', 'mypy'], [skipped('mypy')]],
    ['the failed step was to run twice', [failed()], ['pytest', 'pytest'], [skipped('pytest')]],
    ['one of two ran', [failed(), scriptStep('ruff')], ['pytest', 'mypy', 'ruff'], [skipped('mypy')]],
    ["only the runner's own step is missing", [failed()], ['pytest', ''], []],
    ['the green log lacks the failed step', [failed()], ['tox', 'mypy'], []],
    ['no step failed', [scriptStep('pytest')], ['pytest', 'mypy'], []]
  ])('in a log that was given alone, %s', (_, here, inGreen, expected) => {
    expect(leftOut(here, logged(inGreen))).toEqual(expected)
  })

  test("a log that was given alone is compared with all of a green job's steps", () => {
    const inGreen = [scriptStep('pytest', { name: 'Test' }), scriptStep('mypy', { name: 'Types' })]
    expect(leftOut([failed()], inGreen)).toEqual([skipped('mypy')])
  })

  test('a green job whose log was not read shows no step', () => {
    expect(stepsLeftOut(redJob({ loggedSteps: [failed()] }), greenJob(), [])).toEqual([])
  })

  const composite = [...logged(['pytest', 'mypy'], { name: 'Checks' }), scriptStep('ruff', { name: 'Lint' })]

  test('a step that the record names is left to the record', () => {
    expect(leftOut([failed({ name: 'Checks' })], composite)).toEqual([])
  })

  test("a composite action's skipped parts are those that it has when green", () => {
    expect(leftOut([failed({ name: 'Checks', skippedParts: ['Types'] })], composite)).toEqual([skipped('mypy')])
  })

  test('with no green log, they are known only by name', () => {
    expect(leftOut([failed({ name: 'Checks', skippedParts: ['Types', `Run ${UPLOAD}`] })])).toEqual([
      skipped('Types', UNSEEN),
      skipped(`Run ${UPLOAD}`, { ...HARMLESS, ...UNSEEN })
    ])
  })
})
