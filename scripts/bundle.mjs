// Bundles the actions and the command into dist/, or into the folder given.
// Node.js parses the whole of each file that it loads, so the project's code is split in two: flake-triage.js has what
// is needed to triage local files, and on-demand.js the rest. Modules are evaluated on first use. Large packages have
// files of their own, which are read only when needed and change only with the package.
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { build } from 'esbuild'
import { compileModulesEagerly, lazyBuiltins, tableOf, takenFrom } from './bundle-start-up.mjs'

const outdir = process.argv[2] ?? 'dist'

/** Each is started as `dist/<name>.js`. */
const ENTRIES = Object.entries({
  main: 'src/main.ts',
  run: 'src/run-action.ts',
  cli: 'src/cli.ts',
  'file-worker': 'src/collect/file-worker.ts',
  'upload-worker': 'src/publish/upload-worker.ts'
})

/** The modules behind an `import()` that stay in flake-triage.js, because a run on local files needs them. */
const COMMON = [
  'src/main.ts',
  'src/cli.ts',
  'src/collect/file-worker.ts',
  'src/commands/triage.ts',
  'src/action/annotate.ts',
  'src/logs/read-log.ts'
]

/** The packages with a file of their own in `dist/vendor/`, and what the project imports of each. */
const LARGE_PACKAGES = {
  '@actions/artifact': '{ DefaultArtifactClient }',
  '@actions/github': '*',
  '@eslint-community/regexpp': '{ RegExpParser }',
  commander: '*',
  undici: '{ fetch, ProxyAgent }',
  yaml: '*',
  yauzl: '{ fromBufferPromise }'
}
const vendorFile = name => `vendor/${name.replace('@', '').replaceAll('/', '-')}.js`

/** Leaves the large packages, other than `self`, to their files. `toDist` leads from the bundled file to `dist/`. */
const largePackagesApart = (toDist, self) => ({
  name: 'large-packages-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /\/vendor\/[\w-]+\.js(?:on)?$/ }, ({ path }) => ({ path, external: true }))
    bundler.onResolve({ filter: /^[@a-z]/ }, ({ path }) => {
      if (!(path in LARGE_PACKAGES) || path === self) return undefined
      const file = `${toDist}/${vendorFile(path)}`
      return LARGE_PACKAGES[path] === '*'
        ? { path: file, external: true, sideEffects: false }
        : { path, namespace: 'lazy', pluginData: file }
    })
    // Where the imported names are known, the file is not read until one of them is used.
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path, pluginData: file }) => {
      const getters = LARGE_PACKAGES[path]
        .match(/\w+/g)
        .map(name => `get ${name}() { return require('${file}').${name} }`)
      return { contents: `module.exports = { ${getters} }` }
    })
    // The decoder reads its tables for Chinese, Japanese and Korean encodings on first use.
    bundler.onResolve({ filter: /multi-byte\.encodings\.json$/ }, ({ path, resolveDir }) => {
      cpSync(resolve(resolveDir, path), `${outdir}/vendor/multi-byte-encodings.json`)
      return { path: `${toDist}/vendor/multi-byte-encodings.json`, external: true }
    })
  }
})

/** These packages do not declare that their modules are pure, so their unused HTTP clients would load at each start. */
const pureToolkit = {
  name: 'pure-toolkit',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^(?:@actions\/(?:http-client|exec|io)|\.\/(?:oidc-utils|platform|summary)\.js)/ },
      async args => {
        if (args.pluginData) return undefined
        const { kind, resolveDir } = args
        return { ...(await bundler.resolve(args.path, { kind, resolveDir, pluginData: true })), sideEffects: false }
      }
    )
  }
}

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
    plugins: [...plugins, pureToolkit, lazyBuiltins],
    // A real `import()` would start the loader of ES modules.
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__moduleUrl' },
    banner: { js: "'use strict';const __moduleUrl=require('node:url').pathToFileURL(__filename).href;" }
  })
  inputs.push(...Object.keys(metafile.inputs))
  return new Set(Object.keys(metafile.inputs))
}

/** Each module is in only one of the two files, so that its state and its classes exist once. */
async function bundleProject() {
  const plugins = [largePackagesApart('.'), inlineForBrowser]
  const [onDemand, shared] = [new Set(), new Set()]
  const bundleCommon = (source, isCommon) => {
    const isOnDemand = (path, kind) => kind === 'dynamic-import' && !isCommon(path)
    return bundle(source, 'flake-triage.js', [...plugins, takenFrom('on-demand.js', isOnDemand, onDemand)])
  }
  const starters = `exports.start = { ${ENTRIES.map(([name, path]) => `'${name}': () => import('./${path}')`)} }`
  // The first pass only finds out which modules the common ones import.
  const common = await bundleCommon(starters, path => COMMON.includes(path))
  const isCommon = path => common.has(path)
  const table = tableOf([...onDemand].filter(path => !isCommon(path)))
  await bundle(table, 'on-demand.js', [...plugins, takenFrom('flake-triage.js', isCommon, shared)])
  await bundleCommon(`${starters}\n${tableOf(shared)}`, isCommon)
  compileModulesEagerly(`${outdir}/flake-triage.js`)
}

rmSync(outdir, { recursive: true, force: true })
mkdirSync(outdir, { recursive: true })
await Promise.all([
  bundleProject(),
  ...Object.entries(LARGE_PACKAGES).map(([name, names]) =>
    bundle(`export ${names} from '${name}'`, vendorFile(name), [largePackagesApart('..', name)])
  )
])
for (const [name] of ENTRIES) {
  const shebang = name === 'cli' ? '#!/usr/bin/env node\n' : ''
  writeFileSync(`${outdir}/${name}.js`, `${shebang}require('./flake-triage.js').start['${name}']()\n`)
}
chmodSync(`${outdir}/cli.js`, 0o755)
writeFileSync(`${outdir}/package.json`, '{ "type": "commonjs" }\n')
writeFileSync(`${outdir}/licenses.txt`, licences().join(`\n${'-'.repeat(80)}\n\n`))
