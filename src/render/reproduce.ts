import type { Finding } from '../model/report.ts'
import { regexOf, shellWord } from './plain-text.ts'

/** A gtest filter has no escapes, so what it would misread becomes a wildcard. */
export const gtestPattern = (test: string): string => test.replace(/[^\w./]/g, '?') + (test.includes('.') ? '' : '.*')

export const ctestPattern = (entries: string[]): string =>
  entries.length === 1 ? `^${regexOf(entries[0] ?? '')}$` : `^(${entries.map(regexOf).join('|')})$`

export const catch2Pattern = (test: string): string => test.replace(/[\\,[\]*~"]/g, '\\$&')

export const litPath = (test: string): string => test.slice(test.indexOf(' :: ') + 4)

/** The job's own command came from its log, so it is offered only word by word, quoted anew. */
function requote(command: string): string {
  const words = command.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []
  const [program, script, ...rest] = words.map(word => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
  const isKnown = /^python3?$/.test(program ?? '') && script === 'build_tools/github_actions/reproduce_test_failure.py'
  // The script runs its --test-script argument in a shell.
  return isKnown && rest.every(word => /^[\w ./=:,@+-]*$/.test(word))
    ? [program, script, ...rest.map(shellWord)].join(' ')
    : ''
}

function testCommand({ subjects: [subject], seed, suspects }: Finding): string {
  if (!subject?.test) return ''
  const { test, harness, entry } = subject
  const inEntry = entry && `ctest --output-on-failure -R ${shellWord(ctestPattern([entry]))}`
  if (harness === 'gtest') {
    // A seed gives the same order only for the same set of tests, so a shuffled run is replayed whole.
    const options =
      seed === undefined
        ? { filter: [...suspects, test].map(gtestPattern).join(':') }
        : { shuffle: '1', random_seed: String(seed) }
    const pairs = Object.entries(options) as [string, string][]
    if (inEntry)
      return `${pairs.map(([name, value]) => `GTEST_${name.toUpperCase()}=${shellWord(value)}`).join(' ')} ${inEntry}`
    return `"$TEST_BINARY" ${pairs.map(([name, value]) => (name === 'shuffle' ? '--gtest_shuffle' : `--gtest_${name}=${shellWord(value)}`)).join(' ')}`
  }
  if (inEntry) return inEntry
  if (harness === 'ctest') return `ctest --output-on-failure -R ${shellWord(ctestPattern([test]))}`
  if (harness === 'lit') return `lit -v --filter=${shellWord(`${regexOf(litPath(test))}$`)} "$TEST_FOLDER"`
  if (test.startsWith('-')) return ''
  if (harness === 'pytest')
    return `pytest ${[...suspects.toReversed(), test]
      .filter(name => !name.startsWith('-'))
      .map(shellWord)
      .join(' ')}`
  if (harness === 'catch2')
    return `"$TEST_BINARY" ${shellWord(catch2Pattern(test))}${seed === undefined ? '' : ` --rng-seed ${seed}`}`
  return harness === 'migraphx' ? `"$TEST_BINARY" ${shellWord(test)}` : ''
}

/** Commands that run the failure again: the job's own for the same shard, and the test's with its order and seed. */
export function reproduceCommands(finding: Finding): string[] {
  const ofMachines = ['rate-limit', 'infrastructure', 'slow-runner'].includes(finding.verdict)
  return ofMachines ? [] : [requote(finding.reproduce ?? ''), testCommand(finding)].filter(Boolean)
}
