/** Tells work that checks a change from work that only prepares, publishes, reports or cleans up. */

const CHECKS =
  /\b(?:\w*tests?(?<!latest)|testing|specs?|e2e|check(?:s|er)?(?![ -]?out)|lint\w*|verif\w+|validat\w+|bench\w*|smoke|analy[sz]\w+|audit|fuzz\w*|format\w*|\w+check|mypy|flake8|ruff|clippy|tsc)\b/i
const BUILDS = /\b(?:build|compil\w+|make|packag\w+|bundle)\b/i
const PUBLISHING =
  /\b(?:upload|publish|deploy|release|push|sign|notif\w*|report\w*|summar\w+|comment|annotat\w+|archive|artifacts?|coverage|codecov|coveralls|badge|label|clean\w*|tear ?down|stop|save|store|cache|print|show|dump|collect|triage|slack|post|complete job|log ?out|remove|delete|prune|shut ?down|send|metrics|stats)\b/i
const SET_UP =
  /\b(?:set ?-?up|check ?-?out|install\w*|download|fetch|restore|log ?in|configure|prepare|initiali[sz]e|start|pull|clone|activate)\b/i
/** A name that starts with one of these says what is done with the tests' results, and runs none. */
const HANDLES_RESULTS =
  /^\W*(?:run \S*?)?(?:upload|publish|post|report|archive|save|store|collect|print|show|dump|notify|clean|stop|download|install|set ?-?up|check ?-?out|cache|restore)|\btests?[ -](?:reports?|reporter|results?|summary|logs?|coverage)\b/i
/** Whatever it starts with, a name that ends like this is that of the tests of something, such as an upload. */
const ENDS_WITH_CHECKS = /(?<!\b(?:for|of|after|before|from|failed|failing|status)(?: \w+)? )\b(?:tests?|checks)$/i
/** Beside these words, `release` is a build type. */
const BUILD_TYPE = /\b(?:linux|ubuntu|windows|macos|gcc|clang|msvc|x64|arm64|gpu|debug)\b/i
const THRESHOLD = /threshold|fail.under|minimum|enforce/i

const spaced = (name: string): string => name.replaceAll('_', ' ')

/** Whether a step, job or command of this name tests or checks something. */
export const namesChecks = (name: string): boolean =>
  THRESHOLD.test(name) ||
  ENDS_WITH_CHECKS.test(spaced(name)) ||
  (CHECKS.test(spaced(name)) && !HANDLES_RESULTS.test(spaced(name)))

/** Whether the name is that of publishing, reporting or clean-up. */
export const namesPublishing = (name: string): boolean =>
  !namesChecks(name) &&
  PUBLISHING.test(spaced(BUILD_TYPE.test(name) ? name.replace(/release/gi, '') : name)) &&
  (HANDLES_RESULTS.test(spaced(name)) || !BUILDS.test(spaced(name)))

/** Whether the name is that of work which says nothing about a change. */
export const namesHousekeeping = (name: string): boolean =>
  namesPublishing(name) || (!namesChecks(name) && SET_UP.test(spaced(name)) && !BUILDS.test(spaced(name)))
