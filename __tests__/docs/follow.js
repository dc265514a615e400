// Follows a page as its reader would: types its commands into one shell, and compares what they print.
import { spawn } from 'node:child_process'
import { chmodSync, cpSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { TOKEN } from '../support/action.js'
import { CLI, folder, ROOT } from '../support/cli.js'
import { withGithub } from '../support/github.js'
import { firstLineMissing, read, stepsOf } from './blocks.js'
import { RUN_BY_CI } from './pages.js'

const NEXT_STEP = '=== next step'
const FAILED = /^=== exit (\d+)$/gm

/** A folder with the programs, given as an object of name to shell script. */
function programsIn(scripts) {
  const dir = folder(Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`])))
  for (const name of Object.keys(scripts)) chmodSync(join(dir, name), 0o755)
  return dir
}

/** Makes the folder look like a clone. What a page's commands may write to is copied, and the rest is linked. */
function addClone(dir) {
  cpSync(dirname(CLI), join(dir, 'dist'), { recursive: true })
  for (const part of ['package.json', 'examples']) cpSync(join(ROOT, part), join(dir, part), { recursive: true })
  for (const part of ['bench', 'node_modules', 'schemas', 'scripts', 'src'])
    symlinkSync(join(ROOT, part), join(dir, part))
}

function scriptOf(steps, { before = '', instead = {} }) {
  const typed = line => {
    const command = line.replace(/\s+# .*/, '')
    return command in RUN_BY_CI ? ':' : (instead[command] ?? line)
  }
  return [
    'exec 2>&1; shopt -s expand_aliases; set -o pipefail',
    `trap 'printf "\\n=== exit %s\\n" $?' ERR`,
    before,
    ...steps.flatMap(({ script }) => [`echo '${NEXT_STEP}'`, ...script.split('\n').map(typed)])
  ].join('\n')
}

async function runShell(script, options) {
  const shell = spawn('bash', ['-c', script], { ...options, stdio: ['ignore', 'pipe', 'inherit'] })
  let printed = ''
  shell.stdout.setEncoding('utf8').on('data', text => (printed += text))
  await new Promise(done => shell.on('close', done))
  return printed
}

/** Throws at the first step that fails or prints something else than the page shows. `makeScene` is from pages.js. */
export async function follow(page, makeScene) {
  const scene = makeScene()
  const steps = stepsOf(read(page))
  const [cwd, prefix] = [folder(scene.files), folder()]
  if (scene.inClone) addClone(cwd)
  const programs = programsIn({
    ...(!scene.inClone || scene.installed ? { 'flake-triage': `exec '${process.execPath}' '${CLI}' "$@"` } : {}),
    gh: `if [ "$1" = auth ]; then echo ${TOKEN}; else cat job.log; fi`,
    ...scene.programs
  })
  const run = apiUrl =>
    runShell(scriptOf(steps, scene), {
      cwd,
      env: {
        ...process.env,
        PATH: [join(prefix, 'bin'), programs, process.env.PATH].join(':'),
        TMPDIR: folder(),
        NO_COLOR: '1',
        PYTHONHASHSEED: 'random',
        GITHUB_API_URL: apiUrl,
        GH_TOKEN: TOKEN,
        npm_config_prefix: prefix,
        npm_config_offline: 'true'
      }
    })
  // Without a stand-in, the API is a closed port on loopback.
  const printed = await (scene.world ? withGithub(scene.world, ({ url }) => run(url)) : run('http://127.0.0.1:1'))
  const [preparation, ...outputs] = printed.split(`${NEXT_STEP}\n`)
  expect(preparation).not.toContain('=== exit')
  const expectedExits = [...(scene.exits ?? [])]
  for (const [index, { script, shown }] of steps.entries()) {
    const fail = problem => {
      throw new Error(`${page}:\n${script}\n\n${problem} It printed:\n${outputs[index] ?? ''}`)
    }
    if (index >= outputs.length) fail('The shell ended before this.')
    for (const [, code] of outputs[index].matchAll(FAILED))
      if (Number(code) !== expectedExits.shift()) fail(`This exits ${code}.`)
    const missing = firstLineMissing(shown, outputs[index], scene)
    if (missing) fail(`The page shows the line "${missing.trim()}".`)
  }
  expect(expectedExits).toEqual([])
  scene.check?.({ cwd, printed })
}
