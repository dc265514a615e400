// Bundles the action and the command into dist/, or into the folder given.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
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
  entryPoints: ['src/main.ts', 'src/cli.ts'],
  outdir,
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  minify: !process.env.READABLE,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  legalComments: 'none',
  metafile: true,
  plugins: [pureToolkit],
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);"
  }
})
writeFileSync(`${outdir}/cli.js`, `#!/usr/bin/env node\n${readFileSync(`${outdir}/cli.js`, 'utf8')}`)
writeFileSync(`${outdir}/package.json`, '{ "type": "module" }\n')
chmodSync(`${outdir}/cli.js`, 0o755)
writeFileSync(`${outdir}/licenses.txt`, licences(Object.keys(metafile.inputs)).join(`\n${'-'.repeat(80)}\n\n`))
