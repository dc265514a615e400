import { basename } from 'node:path'
import { saysTimedOut } from '../../read/reports/failures.ts'
import type { Failure, TestAttempt } from '../../model/tests.ts'
import { troubleAfterTests } from '../../read/console/after-tests.ts'
import { traitsOf } from '../../read/tools/index.ts'
import { CRASH_WORDS, FAILURE_CODES } from '../../read/tools/retry-signs.ts'
import { entryListerOf } from '../programs.ts'
import { programsStartedIn, type Watched } from '../watch.ts'

/** Which failures a retry may clear: a named test's failed check or crash, when nothing else went wrong. */

/** Those of SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV. Any other signal comes from outside, as at a limit. */
const CRASH_CODES = [132, 134, 135, 136, 139]
const LIMIT_WORDS = /timeout|timed out|watchdog/i
const MAKE_CODE = 2

const textOf = ({ message, excerpt }: Failure): string => `${message}\n${excerpt}`

const isCrashByItself = (failure: Failure, { exitCode }: Watched): boolean =>
  (CRASH_CODES.includes(exitCode) || CRASH_WORDS.test(textOf(failure))) && !LIMIT_WORDS.test(textOf(failure))

/** A quiet runner hides what an entry printed, and with it any sanitizer's report or seed. */
function hidesOutput(failure: Failure, part: Watched): boolean {
  const isShown = programsStartedIn(part).some(runner => entryListerOf(runner.argv)?.showsFailures(runner))
  return !isShown && (failure.kind !== 'failure' || failure.message === '')
}

function whyNotTest({ name, session }: TestAttempt, failure: Failure, part: Watched): string | undefined {
  if (failure.kind === 'timeout' || saysTimedOut(failure.message)) return `${name} ran into a time limit`
  if (failure.kind === 'crash' ? !isCrashByItself(failure, part) : failure.kind !== 'failure')
    return `${name} neither failed a check nor crashed by itself`
  if (!traitsOf(session).runsPrograms) return undefined
  if (part.watcher.output.sessions.some(({ entry }) => entry === name)) return `no test explains why ${name} failed`
  return hidesOutput(failure, part) ? `the output of ${name} is not shown` : undefined
}

export function isExitCodeExplained({ exitCode, tree, program, watcher: { output } }: Watched): boolean {
  const failed = output.testAttempts.filter(({ status }) => status === 'failed')
  const ranMake = [program, ...tree.history].some(({ argv }) => /^g?make$/.test(basename(argv[0] ?? '')))
  return failed.some(
    ({ session, failure }) =>
      exitCode === 1 ||
      exitCode === FAILURE_CODES[session.harness] ||
      (exitCode === MAKE_CODE && ranMake) ||
      (CRASH_CODES.includes(exitCode)
        ? failure?.kind === 'crash'
        : traitsOf(session).exitsWithFailureCount && exitCode < 124)
  )
}

/** Whether a program failed in a way that none of its failed tests accounts for. */
function hasUnnamedFailure({ watcher: { output } }: Watched): boolean {
  const crashed = new Set(
    output.testAttempts.filter(({ failure }) => failure?.kind === 'crash').map(({ session }) => session)
  )
  return (
    output.sessions.some(session => !crashed.has(session) && (session.unnamedFailures || !session.finished)) ||
    (crashed.size === 0 && troubleAfterTests(output.tail.since()) !== undefined)
  )
}

/** Why no retry may clear what went wrong in this start of a program. Undefined if one may. */
export function whyNeverCleared(part: Watched): string | undefined {
  const { clues, output, overflowed } = part.watcher
  if (overflowed) return 'the output is too long to be read whole'
  if (clues?.sawSanitizer) return 'a sanitizer reported a fault'
  for (const attempt of output.testAttempts) {
    const why = attempt.failure && whyNotTest(attempt, attempt.failure, part)
    if (why) return why
  }
  if (clues?.sawTimeLimit) return 'a time limit ended some tests'
  if (part.exitCode !== 0 && !isExitCodeExplained(part)) return `no test explains the exit code ${part.exitCode}`
  return hasUnnamedFailure(part) ? 'something failed besides the tests that are named' : undefined
}
