// Stryker's test runner. It works in Stryker's copy of the project, where each mutant is behind a switch.
import childProcess from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin'
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner'
import { bundleSuite, cleanUp } from './suite.mjs'
import { orderTests } from './test-order.mjs'

/** The first run leaves its results here, for workers that Stryker starts later. */
const FIRST_RUN = 'first-run.json'
const switches = (globalThis.__stryker__ ??= {})

/** Processor time, which does not grow when the machine is busy. */
function processorMs() {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

/** The fewer the mutants, the longer each is tried. One that outlasts this time counts as a survivor. */
const msForEach = mutants => 1000 * Number(process.env.MUTANT_SECONDS ?? Math.max(0.2, 200 / mutants))

const failureOf = run => run().then(() => undefined, String)
const mutantsIn = file => [...readFileSync(file, 'utf8').matchAll(/stryMutAct_\w+\("(\d+)"\)/g)].map(([, id]) => id)

/** A test that starts dist/ meets no mutant there, so it is stopped and left out. */
let startedDist = false
for (const name of ['spawn', 'spawnSync']) {
  const start = childProcess[name]
  childProcess[name] = (program, args, ...rest) => {
    if (!String(args).includes(resolve('dist'))) return start(program, args, ...rest)
    startedDist = true
    throw new Error('The test starts dist/.')
  }
}

/** Runs the tests in turn, until one fails or the time is up. `modules` gives the `testsOf` to use. */
async function firstFailure(modules, queue, budgetMs = Infinity) {
  let [test] = queue
  let nrOfTests = 0
  const failureMessage = await failureOf(async () => {
    const testsOf = await modules()
    const end = processorMs() + budgetMs
    for (test of queue) {
      if (nrOfTests > 0 && (test.ms > budgetMs || processorMs() > end)) continue
      nrOfTests++
      await (await testsOf(test.file))[test.index].run()
    }
  })
  return { failureMessage, test, nrOfTests }
}

class Runner {
  static inject = ['logger']
  killersByFile = {}

  constructor(log) {
    this.log = log
  }

  capabilities() {
    return { reloadEnvironment: true }
  }

  dispose() {
    return cleanUp()
  }

  async dryRun(options) {
    const [testFiles, mutatedFiles] = [options.testFiles, options.files].map(files =>
      files.map(file => relative('.', file))
    )
    const mutantCoverage = (switches.mutantCoverage = { static: {}, perTest: {} })
    this.freshModules = await bundleSuite(testFiles, mutatedFiles)
    const testsOf = await this.freshModules()
    const results = []
    const tests = []
    for (const file of testFiles)
      for (const [index, { name, run }] of (await testsOf(file)).entries()) {
        const id = (switches.currentTestId = String(results.length))
        const start = processorMs()
        startedDist = false
        const failureMessage = await failureOf(run)
        const ms = processorMs() - start
        switches.currentTestId = undefined
        const status = startedDist ? TestStatus.Skipped : failureMessage ? TestStatus.Failed : TestStatus.Success
        results.push({ id, name: `${file}: ${name}`, status, failureMessage, timeSpentMs: ms })
        if (startedDist) delete mutantCoverage.perTest[id]
        else tests.push({ id, file, index, ms, hits: mutantCoverage.perTest[id] ?? {} })
      }
    this.testsOf = testsOf
    writeFileSync(FIRST_RUN, JSON.stringify({ testFiles, mutatedFiles, tests, atLoad: mutantCoverage.static }))
    this.log.info(`${tests.length} tests count. ${results.length - tests.length} more start dist/ and are left out.`)
    return { status: DryRunStatus.Complete, tests: results, mutantCoverage }
  }

  async mutantRun({ activeMutant: { id }, sandboxFileName, hitLimit }) {
    const { testFiles, mutatedFiles, tests, atLoad } = (this.firstRun ??= JSON.parse(readFileSync(FIRST_RUN, 'utf8')))
    this.freshModules ??= await bundleSuite(testFiles, mutatedFiles)
    this.testsOf ??= await this.freshModules()
    this.budgetMs ??= msForEach(mutatedFiles.flatMap(mutantsIn).length)
    const isStatic = id in atLoad
    const killers = (this.killersByFile[sandboxFileName] ??= [])
    const queue = orderTests(tests, { id, isStatic, idsInFile: mutantsIn(sandboxFileName), killers })

    const tryIn = async modules => {
      Object.assign(switches, { activeMutant: id, hitCount: 0, hitLimit })
      const result = await firstFailure(modules, queue, this.budgetMs)
      switches.activeMutant = undefined
      // A failure counts only if the test passes without the mutant.
      const control = result.failureMessage && (await firstFailure(() => this.testsOf, [result.test]))
      return { ...result, isInDoubt: Boolean(control?.failureMessage) }
    }
    // A static mutant acts while the modules load. The others share modules, until one of them spoils a cache there.
    let result = await tryIn(isStatic ? this.freshModules : () => this.testsOf)
    if (result.isInDoubt) {
      this.testsOf = await this.freshModules()
      result = await tryIn(this.freshModules)
    }

    const { failureMessage, test, nrOfTests, isInDoubt } = result
    if (switches.hitCount > hitLimit) return { status: MutantRunStatus.Timeout, reason: 'An endless loop' }
    if (!failureMessage) return { status: MutantRunStatus.Survived, nrOfTests }
    if (isInDoubt)
      return {
        status: MutantRunStatus.Error,
        errorMessage: `Test ${test.index + 1} of ${test.file} fails when run alone.`
      }
    killers.push(test)
    return {
      status: MutantRunStatus.Killed,
      failureMessage: failureMessage.slice(0, 500),
      killedBy: [test.id],
      nrOfTests
    }
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'bundled', Runner)]
