// The parts of the bundler that are there only to make a run start sooner.
import { readFileSync, writeFileSync } from 'node:fs'
import { parse } from 'acorn'

/** These parts of Node.js take some milliseconds to load, and most runs import them without using them. */
const SLOW_BUILTINS = /^(?:node:)?(?:child_process|fs\/promises|timers\/promises)$/

export const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: SLOW_BUILTINS }, ({ path }) => ({ path, namespace: 'builtin' }))
    // The proxy is the prototype, because esbuild copies the other properties of what is imported.
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = Object.create(new Proxy({}, { get: (_, name) => process.getBuiltinModule('${path}')[name] }))`
    }))
  }
}

/**
 * esbuild wraps each module in a function, which V8 parses once to find its end and again when it is called. V8 compiles
 * a function in brackets at once, and a run calls nearly all of these, so that saves a tenth of the start-up.
 */
export function compileModulesEagerly(path) {
  const source = readFileSync(path, 'utf8')
  const wrappers = parse(source, { ecmaVersion: 'latest' })
    .body.flatMap(statement => statement.declarations ?? [])
    .flatMap(({ init }) => (init?.type === 'CallExpression' ? init.arguments : []))
    .filter(({ type, body, async }) => type === 'ArrowFunctionExpression' && body.type === 'BlockStatement' && !async)
  const pieces = wrappers.map(({ start, params, body }, index) => {
    const before = source.slice(wrappers[index - 1]?.end ?? 0, start)
    return `${before}(function(${params.map(({ name }) => name)})${source.slice(body.start, body.end)})`
  })
  writeFileSync(path, pieces.join('') + source.slice(wrappers.at(-1)?.end ?? 0))
}
