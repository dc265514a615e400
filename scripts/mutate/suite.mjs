// Runs Jest's test files from one bundle, which can be evaluated anew in milliseconds. Jest needs seconds for each file.
import { readFileSync } from 'node:fs'
import { createRequire, isBuiltin } from 'node:module'
import { dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { expect } from 'expect'
import { bind } from 'jest-each'

const AsyncFunction = (async () => {}).constructor
const RANDOM_NUMBERS = '__tests__/support/simulate.js'

/** The hooks of `afterAll`. */
const cleanUps = []
export const cleanUp = () => Promise.all(cleanUps.splice(0).map(hook => hook()))

/** Leaves no `import` or `import.meta` in the bundle, so that it can be the body of a function. */
const asFunctionBody = {
  name: 'as-function-body',
  setup({ onResolve, onLoad }) {
    const standIn = path => {
      if (isBuiltin(path)) return `requireBuiltin('${path}')`
      if (path === '@jest/globals') return 'globalThis'
      if (path.startsWith('inline:')) return "''"
    }
    onResolve({ filter: /^[^.]/ }, ({ path }) => standIn(path) && { path, namespace: 'stand-in' })
    onLoad({ filter: /./, namespace: 'stand-in' }, ({ path }) => ({ contents: `module.exports = ${standIn(path)}` }))
    onLoad({ filter: /\.m?[jt]s$/ }, ({ path }) => ({
      loader: 'default',
      contents: readFileSync(path, 'utf8')
        .replaceAll('import.meta.dirname', JSON.stringify(dirname(path)))
        .replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path)))
    }))
  }
}

/** Sets Jest's globals, and gives the tests that `load` declares with them. */
async function declaredBy(load) {
  const tests = []
  let scope = { names: [], before: [], after: [] }
  const test = (name, body) => tests.push({ name: [...scope.names, name].join(' '), body, scope })
  const describe = (name, body) => {
    scope = { names: [...scope.names, name], before: [], after: [], outer: scope }
    body()
    scope = scope.outer
  }
  Object.assign(globalThis, {
    expect,
    test: Object.assign(test, { each: bind(test, false) }),
    describe: Object.assign(describe, { each: bind(describe, false) }),
    beforeEach: hook => scope.before.push(hook),
    afterEach: hook => scope.after.push(hook),
    beforeAll: hook => {
      let result
      scope.before.push(() => (result ??= Promise.resolve(hook())))
    },
    afterAll: hook => cleanUps.push(hook)
  })
  await load()
  return tests
}

async function runIn(scope, body) {
  if (!scope) return body()
  await runIn(scope.outer, async () => {
    try {
      for (const hook of scope.before) await hook()
      await body()
    } finally {
      for (const hook of scope.after) await hook()
    }
  })
}

/**
 * Gives a function that evaluates the modules anew and resolves to `testsOf`, which loads a test file. The mutated
 * files are loaded first, even those that src/ imports on demand.
 */
export async function bundleSuite(testFiles, mutatedFiles) {
  const entries = [...testFiles, ...mutatedFiles, RANDOM_NUMBERS].map(file => [file, resolve(file)].map(JSON.stringify))
  const { outputFiles } = await build({
    stdin: {
      contents: entries.map(([file, path]) => `load[${file}] = () => import(${path})`).join('\n'),
      resolveDir: '.'
    },
    bundle: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    write: false,
    plugins: [asFunctionBody]
  })
  const evaluate = new AsyncFunction('load', 'requireBuiltin', `'use strict';${outputFiles[0].text}`)

  return async () => {
    const load = {}
    const loaded = {}
    await evaluate(load, createRequire(import.meta.url))
    for (const file of mutatedFiles) await load[file]()
    const { reseed } = await load[RANDOM_NUMBERS]()
    // Tests run in any order here, so each file and each test starts from the same random numbers.
    const seeded = body => (reseed(1), body())
    return async file =>
      (loaded[file] ??= (await seeded(() => declaredBy(load[file]))).map(({ name, body, scope }) => ({
        name,
        run: () => seeded(() => runIn(scope, body))
      })))
  }
}
