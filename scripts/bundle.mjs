// Bundles the action and the command into dist/, or into the folder given.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { build } from 'esbuild'

const outdir = process.argv[2] ?? 'dist'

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

/** The files that went into the HTML page, which the outer build sees only as text. */
const inlined = []

/** `import text from 'inline:./file'` gives a script or style sheet, built for a browser, as a string. */
const inlineForBrowser = {
  name: 'inline-for-browser',
  setup(bundler) {
    // A relative path keeps the checkout's place out of the output and its chunk names.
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
      inlined.push(...Object.keys(metafile.inputs))
      return { contents, loader: 'text' }
    })
  }
}

function licences(inputs) {
  const packages = new Set(inputs.flatMap(path => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
  return [...packages].sort().map(folder => {
    const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
    const file = readdirSync(folder)
      .sort()
      .find(one => /^licen[cs]e/i.test(one))
    return `${name} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8').replaceAll('\r', '').trim() : ''}\n`
  })
}

rmSync(outdir, { recursive: true, force: true })
const { metafile } = await build({
  entryPoints: {
    main: 'src/main.ts',
    cli: 'src/cli.ts',
    'file-worker': 'src/collect/file-worker.ts',
    'upload-worker': 'src/publish/upload-worker.ts'
  },
  outdir,
  chunkNames: '[name]-[hash]',
  bundle: true,
  splitting: true,
  minify: !process.env.READABLE,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  legalComments: 'none',
  metafile: true,
  plugins: [pureToolkit, inlineForBrowser],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);"
  }
})
writeFileSync(`${outdir}/cli.js`, `#!/usr/bin/env node\n${readFileSync(`${outdir}/cli.js`, 'utf8')}`)
writeFileSync(`${outdir}/package.json`, '{ "type": "module" }\n')
chmodSync(`${outdir}/cli.js`, 0o755)
const credits = licences([...Object.keys(metafile.inputs), ...inlined])
writeFileSync(`${outdir}/licenses.txt`, credits.join(`\n${'-'.repeat(80)}\n\n`))
