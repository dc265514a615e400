import { shellWord } from '../../../text/plain-text.ts'

/** The job's own command came from its log, so it is offered only word by word, quoted anew. */
export function reproduceJob(command: string): string {
  const words = command.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []
  const [program, script, ...rest] = words.map(word => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
  const isKnown = /^python3?$/.test(program ?? '') && script === 'build_tools/github_actions/reproduce_test_failure.py'
  // The script runs its --test-script argument in a shell.
  return isKnown && rest.every(word => /^[\w ./=:,@+-]*$/.test(word))
    ? [program, script, ...rest.map(shellWord)].join(' ')
    : ''
}
