import { namesChecks, namesHousekeeping } from '../kinds-of-work.ts'
import type { ScriptCommand } from './commands.ts'
import { COMMAND_OUTPUT } from './split.ts'

/** Commands of the shell and the system that check nothing. */
const TRIVIAL =
  /^(?:\$?\w+=.*|\$env:.*|[[\]{}:.]+|echo|printf|cd|pushd|popd|export|unset|local|set|source|exit|return|break|continue|true|false|test|trap|for|case|esac|fi|done|then|else|do|mkdir|rm|cp|mv|ln|ls|cat|tee|tail|head|find|sort|uniq|wc|sed|awk|cut|tr|touch|chmod|chown|tar|zip|gzip|sleep|wait|kill|pkill|date|env|pwd|which|df|du|free|ulimit|[cs]?cache|ccache|sccache|write-host)$/is
/** Programs that only report coverage or move files, unless they are given a threshold. */
const REPORTERS = /^(?:lcov|genhtml|gcovr?|grcov|codecov|coveralls|aws|gsutil|gcloud|az|gh|scp|rsync)$/
/** Programs whose first arguments say what they do. The arguments of any other program are only its input. */
const LAUNCHERS =
  /^(?:\$.*|VALUE|python[\d.]*|py|node|ruby|perl|(?:ba|z)?sh|pwsh|g?make|ninja|just|rake|npm|npx|yarn|pnpm|bun|bundle|composer|pip\d?|uv|poetry|conda|apt(?:-get)?|brew|cargo|go|dotnet|mvnw?|gradlew?|cmake|docker(?:-compose)?|podman|git|coverage|twine)$/
const CONNECTIVES = /^(?:run|exec|tool|compose|container)$/
/** Set-up and clean-up whose words do not say so. */
const CHORES =
  /^(?:docker(?:-compose)?|podman) (?:up|down|logs|rm|rmi|kill|cp|ps|tag|system)\b|^git (?:add|commit|config|tag|log|status)\b|^(?:go cover|npm ci|uv sync|apt(?:-get)? update|yarn|(?:autogen|bootstrap)(?:\.sh)?)$/
const BUILD_COMMAND = /^(?:c?make|ninja|\.\/configure|g\+\+|gcc)$|(?:^|\/|--)build(?:[.:-]\w+)?$/

const baseName = (path: string): string => path.replace(/^.*\/(?=.)/, '')

/** The words that say what a command does: its program, what a launcher launches, and options that make it a check. */
export function purposeOf({ words }: Pick<ScriptCommand, 'words'>): string {
  const operands = words.filter(word => !word.startsWith('-') && !CONNECTIVES.test(word)).map(baseName)
  const launched = operands.findIndex(word => !LAUNCHERS.test(word))
  // A build tool takes several targets.
  const end = launched < 0 || /^(?:g?make|ninja|mvnw?|gradlew?)$/.test(operands[0] ?? '') ? undefined : launched + 1
  return [...operands.slice(0, end), ...words.filter(word => /^-.*(?:fail.under|check)|^--test$/.test(word))].join(' ')
}

/** As in `test -z "$(git status --porcelain)"`. */
const assertsOnOutput = ({ words: [program, ...rest], condition, joinedBy }: ScriptCommand): boolean =>
  /^(?:test|\[+)$/.test(program ?? '') && rest.includes(COMMAND_OUTPUT) && !condition && joinedBy !== '&&'

/** A `grep` that only shows lines: its result is dropped, or it quotes a log. Any other may be a check. */
function onlyShowsLines({ words, joinedBy, mayFail, negated, condition }: ScriptCommand): boolean {
  if (!/^[ef]?grep$/.test(words[0] ?? '') || negated || condition) return false
  const isQuiet = words.some(word => /^-[a-zA-Z]*q|^--quiet$/.test(word))
  return mayFail || (joinedBy === ';' && !isQuiet && /(?:^|[./])log$/.test(words.at(-1) ?? ''))
}

/** Whether a command may check or build the change. */
export function isWork(command: ScriptCommand): boolean {
  const [program = ''] = command.words
  if (TRIVIAL.test(program)) return assertsOnOutput(command)
  if (onlyShowsLines(command)) return false
  const purpose = purposeOf(command)
  const onlyAsks = command.words.some(word => /^--(?:version|help|\w*list[_-]tests|collect-only|show-only)$/.test(word))
  return namesChecks(purpose)
    ? !onlyAsks
    : !(onlyAsks || REPORTERS.test(program) || CHORES.test(purpose) || namesHousekeeping(purpose))
}

export const isBuild = ({ words: [program = '', first = '-'] }: ScriptCommand): boolean =>
  BUILD_COMMAND.test(program) || BUILD_COMMAND.test(first)
