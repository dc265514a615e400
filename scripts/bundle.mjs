// Bundles the actions and the command into dist/, or into the folder given.
// Node.js parses the whole of each file that it loads, so large packages have files of their own, which are read only
// when needed. That saves a quarter of the time of a small report: 0.16 s in place of 0.22 s.
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { build } from 'esbuild'

const outdir = process.argv[2] ?? 'dist'

/** Each becomes `dist/<name>.js`. */
const ENTRIES = Object.entries({
  main: 'src/action/main.ts',
  run: 'src/action/run-main.ts',
  cli: 'src/cli/main.ts',
  'file-worker': 'src/collect/files/file-worker.ts',
  'upload-worker': 'src/github/publish/upload-worker.ts'
})

/** Node.js adds `default` and `module.exports` to a CommonJS package's own names. */
const allNamesOf = async name =>
  Object.keys(await import(name)).filter(key => !['default', 'module.exports'].includes(key))

/** The packages with a file of their own in `dist/vendor/`, and the names that can be imported from each. */
const LARGE_PACKAGES = {
  '@actions/exec': await allNamesOf('@actions/exec'),
  '@actions/github': await allNamesOf('@actions/github'),
  '@actions/http-client': await allNamesOf('@actions/http-client'),
  '@lezer/python': ['parser'],
  '@secretlint/secretlint-rule-preset-recommend': ['rules'],
  'is-unsafe': ['isUnsafe', 'HTML', 'XML'],
  unbash: ['forEachChild', 'parse'],
  undici: ['fetch', 'ProxyAgent', 'WebSocket'],
  yaml: await allNamesOf('yaml'),
  yauzl: ['fromBufferPromise']
}
const vendorFile = name => `vendor/${name.replace(/^@/, '').replaceAll('/', '-')}.js`

/** Leaves the large packages, other than `self`, to their files. `toDist` leads from the bundled file to `dist/`. */
const largePackagesApart = (toDist, self) => ({
  name: 'large-packages-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/vendor\/[\w-]+\.js$/ }, ({ path }) => ({ path, external: true }))
    bundler.onResolve({ filter: /^[@a-z]/ }, ({ path }) =>
      path in LARGE_PACKAGES && path !== self ? { path, namespace: 'lazy' } : undefined
    )
    // A package's file is not read until one of its names is used.
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
      const getters = LARGE_PACKAGES[path].map(name => `get ${name}() { return load().${name} }`)
      const load = `let loaded; const load = () => (loaded ??= require('${toDist}/${vendorFile(path)}'))`
      return { contents: `${load}; module.exports = { ${getters} }` }
    })
    // The tables of Chinese, Japanese and Korean encodings, which their package loads on first use.
    bundler.onResolve({ filter: /\/multi-byte\.encodings\.json$/ }, ({ path, resolveDir }) => {
      copyFileSync(resolve(resolveDir, path), `${outdir}/vendor/encodings.json`)
      return { path: `${toDist}/vendor/encodings.json`, external: true }
    })
  }
})

/** Every file that went into the bundle, for the list of licences. */
const inputs = []

/** `import text from 'inline:./file'` gives a script or style sheet, built for a browser, as a string. */
const inlineForBrowser = {
  name: 'inline-for-browser',
  setup(bundler) {
    // A relative path keeps the checkout's place out of the output.
    bundler.onResolve({ filter: /^inline:/ }, ({ path, resolveDir }) => ({
      path: relative('.', resolve(resolveDir, path.slice('inline:'.length))).replaceAll('\\', '/'),
      namespace: 'inline'
    }))
    bundler.onLoad({ filter: /./, namespace: 'inline' }, async ({ path }) => {
      const { outputFiles, metafile } = await build({
        entryPoints: [`./${path}`],
        write: false,
        bundle: true,
        minify: !process.env.READABLE,
        format: 'iife',
        target: ['chrome111', 'firefox121', 'safari16.4'],
        legalComments: 'inline',
        metafile: true
      })
      const contents = outputFiles[0].text
      if (/<!--|<\/(?:script|style)/i.test(contents)) throw new Error(`${path} holds text that would end its element.`)
      inputs.push(...Object.keys(metafile.inputs))
      // The page's script is large and seldom needed, so it is read from a file when its module is first used.
      const file = `page.${path.endsWith('.css') ? 'css' : 'js'}`
      writeFileSync(`${outdir}/${file}`, contents)
      return { contents: `export default require('node:fs').readFileSync(__dirname + '/${file}', 'utf8')` }
    })
  }
}

function licences() {
  const packages = new Set(inputs.flatMap(path => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
  return [...packages].sort().map(folder => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
    const file = readdirSync(folder)
      .sort()
      .find(entry => /^licen[cs]e/i.test(entry))
    return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r', '').trim() : ''}\n`
  })
}

async function bundle(contents, file, plugins) {
  const shebang = file === 'cli.js' ? '#!/usr/bin/env node\n' : ''
  const { metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    outfile: `${outdir}/${file}`,
    bundle: true,
    minify: !process.env.READABLE,
    // CommonJS starts sooner than ES modules do, and lets a module load its packages on first use.
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    legalComments: 'none',
    lineLimit: 500,
    metafile: true,
    plugins,
    // A real `import()` would start the loader of ES modules.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: `${shebang}'use strict';const __moduleUrl=require('node:url').pathToFileURL(__filename).href;` }
  })
  inputs.push(...Object.keys(metafile.inputs))
}

rmSync(outdir, { recursive: true, force: true })
mkdirSync(`${outdir}/vendor`, { recursive: true })
await Promise.all([
  ...ENTRIES.map(([name, path]) =>
    bundle(`import './${path}'`, `${name}.js`, [largePackagesApart('.'), inlineForBrowser])
  ),
  ...Object.entries(LARGE_PACKAGES).map(([name, names]) =>
    bundle(`export { ${names} } from '${name}'`, vendorFile(name), [largePackagesApart('..', name)])
  )
])
chmodSync(`${outdir}/cli.js`, 0o755)
writeFileSync(`${outdir}/package.json`, '{ "type": "commonjs" }\n')
writeFileSync(`${outdir}/licenses.txt`, licences().join(`\n${'-'.repeat(80)}\n\n`))
