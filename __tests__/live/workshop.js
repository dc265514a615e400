// Starts the live commands on real test programs, whose faults are planted through variables (see fixtures/live).
import { execFileSync, spawn } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { scriptOf } from '../../src/live/shell.ts'
import { CLI, folder, ROOT } from '../support/cli.js'

export const FIXTURES = join(ROOT, '__tests__/fixtures/live')

/** A table of processes that is always empty. */
export const NO_PROCESSES = { isCheap: false, pids: () => [], read: () => undefined, signal() {} }

export function compile(source, ...libraries) {
  const program = join(folder(), source.replace('.cpp', '-kiln'))
  execFileSync('g++', ['-g', '-std=c++17', join(FIXTURES, source), ...libraries, '-pthread', '-o', program])
  return program
}

export const range = (count, from = 0) => Array.from({ length: count }, (_, index) => from + index)

export function isAlive(pid) {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

export async function until(isDone) {
  while (!isDone()) await new Promise(done => setTimeout(done, 20))
}

/** Each finding as its verdict and its tests, in order. */
export const findings = report =>
  report.findings.flatMap(({ verdict, subjects }) => subjects.map(({ test }) => `${verdict} ${test}`)).sort()

export const stackOf = report => report.findings.find(({ verdict }) => verdict === 'hang').stack

export const knownIssue = test => `known-issues:\n  - { test: '${test}', ticket: KILN-1, expiry: 2999-01-01 }\n`

/** A folder to run commands in, with the variables that plant their faults. */
export class Workshop {
  constructor(faults = {}, files = {}) {
    this.dir = folder(files)
    this.env = { PATH: process.env.PATH, TRACE: join(this.dir, 'trace'), ...faults }
  }

  read(name) {
    return existsSync(join(this.dir, name)) ? readFileSync(join(this.dir, name), 'utf8') : ''
  }

  write(name, text) {
    writeFileSync(join(this.dir, name), text, { mode: 0o755 })
    return join(this.dir, name)
  }

  /** Makes the folder a git checkout in which these files are tracked. */
  track(...names) {
    for (const words of [
      ['init', '-q'],
      ['add', ...names]
    ])
      execFileSync('git', words, { cwd: this.dir })
  }

  /** Runs the action `run` with these inputs. */
  action(inputs) {
    const settings = Object.entries(inputs).map(([name, value]) => `INPUT_${name.toUpperCase()}=${value}`)
    return this.start(['env', ...settings, process.execPath, join(dirname(CLI), 'run.js')])
  }

  /** Each start of a case, as its process and its number. */
  get starts() {
    return (this.read('trace').match(/.+/g) ?? []).map(line => line.split(' ').map(Number))
  }

  /** The numbers of the cases that started, in order. */
  get ran() {
    return this.starts.map(([, number]) => number).filter(number => number >= 0)
  }

  get pids() {
    return [...new Set(this.starts.map(([pid]) => pid))]
  }

  /** Resolves to the exit code and the output. The promise has the `child` too. */
  start([program, ...args]) {
    const child = spawn(program, args, { cwd: this.dir, env: this.env, stdio: ['ignore', 'pipe', 'pipe'] })
    const result = { stdout: '', stderr: '', output: '' }
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', text => {
        result[name] += text
        result.output += text
      })
    return Object.assign(new Promise(done => child.on('close', code => done({ ...result, code }))), { child })
  }

  cli(...args) {
    return this.start([process.execPath, CLI, ...args])
  }

  async json(command, ...args) {
    const { stdout, stderr } = await this.cli(command, '--json', ...args)
    if (!stdout) throw new Error(stderr)
    return JSON.parse(stdout)
  }

  /** Triages output as a later job would, from the log of a step that ended with the code. */
  async triage(output, code, script = './test.sh') {
    const ending = code === 0 ? '' : `##[error]Process completed with exit code ${code}.\n`
    const header = `##[group]Run ${script.split('\n')[0]}\n${script}\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n`
    this.write('job.log', `${header}${output}\n${ending}Cleaning up orphan processes\n`)
    return JSON.parse((await this.cli('--json', 'job.log')).stdout)
  }

  /** Runs `flake-triage run`, and checks that a later triage of its log finds what its own report holds. */
  async run(flags, ...command) {
    const result = await this.cli(
      'run',
      '--report',
      'report.json',
      ...flags.split(' ').filter(Boolean),
      '--',
      ...command
    )
    const report = JSON.parse(this.read('report.json'))
    const later = await this.triage(result.output, result.code, scriptOf(command))
    expect([later.outcome, findings(later)]).toEqual([report.outcome, findings(report)])
    return { ...result, report, later }
  }
}
