// Splits the project's modules into files, so that a run parses little more than the code that it uses.
import { posix, relative } from 'node:path'
import { build } from 'esbuild'

/**
 * The kinds of work that a run may do, each with the modules that it starts from. `deferred` modules are loaded only when
 * one of their exports is read, even if they are imported statically.
 */
const PARTS = [
  { file: 'action.js', roots: /^src\/action\/main\.ts$/ },
  { file: 'command.js', roots: /^src\/cli\/(?:main|commands\/triage)\.ts$/ },
  {
    file: 'reports.js',
    roots: /^src\/(?:read\/reports\/(?:index|unread)|collect\/files\/file-worker)\.ts$/,
    deferred: true
  },
  {
    file: 'logs.js',
    roots:
      /^src\/read\/(?:logs\/read-log|tools\/(?:[\w-]+\/console|go\/json|patterns\/reader|ctest\/reported-entries))\.ts$/,
    deferred: true
  },
  {
    file: 'planned-work.js',
    roots:
      /^src\/(?:read\/shell\/|judge\/work\/(?!roll-ups|step-kinds)|read\/tools\/(?:known-programs|wrapper-echoes)|judge\/advice\/step-script)/,
    deferred: true
  }
]
/** For the modules that several parts need, and for those that none does. */
const [SHARED, REST] = ['flake-triage.js', 'on-demand.js']

export const FILES = [SHARED, ...PARTS.map(({ file }) => file), REST]

const isDeferred = path => PARTS.some(({ roots, deferred }) => deferred && roots.test(path))

/** Takes the inputs of esbuild's metafile. `exported` are the modules that another file imports. */
export function placeModules(inputs) {
  const modules = Object.keys(inputs).filter(path => /^src\/.*\.ts$/.test(path))
  const importsOf = path => inputs[path].imports.filter(imported => modules.includes(imported.path))
  const places = new Map()
  for (const { file, roots } of PARTS) {
    const needed = new Set(modules.filter(path => roots.test(path)))
    for (const path of needed) {
      places.set(path, places.has(path) ? SHARED : file)
      for (const imported of importsOf(path))
        if (imported.kind !== 'dynamic-import' && !isDeferred(imported.path)) needed.add(imported.path)
    }
  }
  const fileOf = path => places.get(path) ?? REST
  const exported = modules.flatMap(path =>
    importsOf(path).flatMap(imported => (fileOf(imported.path) === fileOf(path) ? [] : imported.path))
  )
  return { fileOf, exported }
}

/** The source of a table that gives each module by its path. */
export const tableOf = paths =>
  `exports.modules = { ${[...paths].sort().map(path => `'${path}': () => require('./${path}')`)} }`

async function exportsOf(path) {
  const options = { write: false, bundle: true, packages: 'external', format: 'esm', metafile: true }
  const { metafile } = await build({ ...options, entryPoints: [path], external: ['inline:*'] })
  return Object.values(metafile.outputs)[0].exports
}

/** While `file` is bundled, takes the modules that are placed elsewhere from their files' tables. */
export const takenFromOtherFiles = (file, fileOf) => ({
  name: 'taken-from-other-files',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.?\/.*\.ts$/ }, ({ path, resolveDir }) => {
      const source = posix.join(relative('.', resolveDir).replaceAll('\\', '/'), path)
      return fileOf(source) === file ? undefined : { path: source, namespace: 'other-file' }
    })
    bundler.onResolve({ filter: /./, namespace: 'other-file' }, ({ path }) => ({ path, external: true }))
    bundler.onLoad({ filter: /./, namespace: 'other-file' }, async ({ path }) => {
      const load = `require('./${fileOf(path)}').modules['${path}']()`
      // The proxy is the prototype, because esbuild copies the other properties of what is imported.
      if (isDeferred(path))
        return {
          contents: `let loaded; module.exports = Object.create(new Proxy({}, { get: (_, name) => (loaded ??= ${load})[name] }))`
        }
      // Copies are read much faster than the getters of a module. No module changes an export after it has loaded.
      const copies = (await exportsOf(path)).map(name => `export const ${name} = /* @__PURE__ */ take('${name}')`)
      return { contents: [`const loaded = ${load}, take = name => loaded[name]`, ...copies].join('\n') }
    })
  }
})
