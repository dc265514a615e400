// Turns what a tool printed into the log of a job, and reads it.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { readLog } from '../../src/read/logs/read-log.ts'
import { DEFAULT_CONFIG } from '../../src/model/config.ts'

export const FIXTURES = join(import.meta.dirname, '../fixtures/consoles')
export const fixture = path => readFileSync(join(FIXTURES, path), 'utf8')

/** These are the exit codes of `timeout`, which stands in for a step's time limit. */
const TIMED_OUT = [124, 137]

/** The runner's lines are simulated, with a second between any two lines and ten minutes before a timeout. */
export function jobLog(output, exitCode, script = './test.sh') {
  const timedOut = TIMED_OUT.includes(exitCode)
  const closing = timedOut ? 'The action has timed out.' : `Process completed with exit code ${exitCode}.`
  const header = [
    `##[group]Run ${script.split('\n')[0]}`,
    ...script.split('\n'),
    'shell: /usr/bin/bash -e {0}',
    '##[endgroup]'
  ]
  const printed = [...header, ...output.split('\n')]
  const lines = [...printed, ...(exitCode === 0 ? [] : [`##[error]${closing}`]), 'Cleaning up orphan processes']
  const timeOf = index => 1_790_000_000_000 + index * 1000 + (timedOut && index >= printed.length ? 600_000 : 0)
  return lines.map((line, index) => `${new Date(timeOf(index)).toISOString().replace('Z', '0000Z')} ${line}\n`).join('')
}

export function recording(path) {
  const [, output, exitCode] = /^(.*)\nexit (\d+)\n$/s.exec(fixture(`${path}.log`))
  return { output, exitCode: Number(exitCode) }
}

/** A recording, such as `jest/fail`, as the log of a job. */
export function scene(path, script) {
  const { output, exitCode } = recording(path)
  return jobLog(output, exitCode, script)
}

export const stepOf = async log => (await readLog([Buffer.from(log)], DEFAULT_CONFIG)).sections[0]

export const failuresOf = ({ testAttempts }) => testAttempts.filter(({ failure }) => failure)

export const failedNames = step => [...new Set(failuresOf(step).map(({ name }) => name))].sort()
