import { SIGN_PATTERNS } from '../console/failure-signs.ts'
import { PatternSearch } from '../console/pattern-search.ts'
import { IN_STEPS } from '../tools/consoles.ts'
import { MARK_PREFIX } from '../marks/mark.ts'
import { BUILD_HINT } from './build-errors.ts'
import { CONTAINER_LINES } from './container-prefixes.ts'
import { ERROR_HINT } from './earlier-errors.ts'
import { ANY_OTHER_ENDING, FOLD_MARKS, MARK_OF_SERVICE } from './endings.ts'
import { ANY_FACT } from './facts.ts'
import { SERVICE_STARTED } from './services.ts'

export const POST_STEP = 'Post job cleanup.'
export const JOB_END = 'Cleaning up orphan processes'
const RUNNER_COMMAND = '##['

const startsWith = (text: string): RegExp => new RegExp(`^${text.replace(/[.[\]]/g, '\\$&')}`)

/** All that the readers of a log look for in a line, apart from the test tools that are at work. */
const watchedPatterns = (): RegExp[] => [
  ...[RUNNER_COMMAND, POST_STEP, JOB_END, MARK_PREFIX].map(startsWith),
  ANY_OTHER_ENDING.pattern,
  FOLD_MARKS,
  MARK_OF_SERVICE,
  ...CONTAINER_LINES,
  IN_STEPS.opensAny.pattern,
  ...SIGN_PATTERNS,
  BUILD_HINT,
  ERROR_HINT,
  ANY_FACT.pattern,
  SERVICE_STARTED
]

let search: PatternSearch | undefined

/** Finds the lines that some reader needs. Most lines of a long log are none of them, and are skipped. */
export const watchedLines = (): PatternSearch => (search ??= new PatternSearch(watchedPatterns()))
