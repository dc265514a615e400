// The parts of the bundler that are there only to make a run start sooner.
import { readFileSync, writeFileSync } from 'node:fs'
import { parse, tokenizer, tokTypes } from 'acorn'
import { transformSync } from 'esbuild'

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

const { code } = transformSync(readFileSync('src/text/any-of.ts', 'utf8'), { loader: 'ts' })
const { anyOf } = await import(`data:text/javascript,${encodeURIComponent(code)}`)

/** The call with which the source starts. */
function firstCall(source) {
  let depth = 0
  for (const { type, end } of tokenizer(source, { ecmaVersion: 'latest' })) {
    if (type === tokTypes.parenL) depth++
    else if (type === tokTypes.parenR && --depth === 0) return source.slice(0, end)
  }
}

/** Replaces each call of `anyOf` by the pattern that it gives, so that a run neither parses examples nor joins parts. */
export const joinedPatterns = {
  name: 'joined-patterns',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/, namespace: 'file' }, ({ path }) => {
      let contents = readFileSync(path, 'utf8')
      for (const { index } of [...contents.matchAll(/\banyOf\([[{]/g)].reverse()) {
        const call = firstCall(contents.slice(index))
        try {
          const pattern = new Function('anyOf', `return ${call}`)(anyOf)
          contents = `${contents.slice(0, index)}${pattern}${contents.slice(index + call.length)}`
        } catch (error) {
          // A call that uses a constant of its module stays as it is.
          if (!(error instanceof ReferenceError)) throw error
        }
      }
      return { contents, loader: 'ts' }
    })
  }
}
