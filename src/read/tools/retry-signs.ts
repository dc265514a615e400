import type { Harness } from '../../model/tests.ts'

/** What `flake-triage run` must know of the tools before it lets a retry clear a failure. */

/** The exit codes by which a tool says that tests failed. Any tool may give 1. */
export const FAILURE_CODES: Partial<Record<Harness, number>> = {
  ctest: 8,
  cargo: 101,
  nextest: 100,
  bazel: 3,
  'boost-test': 201,
  phpunit: 2
}

/** The first line of a report by a sanitizer, Valgrind or a race detector. */
export const SANITIZER_LINE = /\b[A-Z]\w+Sanitizer[:(]|:\d+: runtime error: |WARNING: DATA RACE|ERROR SUMMARY: [1-9]/

/** A time limit that ends a program before the tool can name the test. */
export const TIME_LIMIT_LINE = /\+{3} Timeout \+{3}|\*{3}Timeout|panic: test timed out|Timeout \(\d+:\d\d:\d\d\S*\)!/

/** What a tool or a shell says of a program that has crashed. */
export const CRASH_WORDS = /seg(?:mentation )?fault|SIG(?:SEGV|ABRT|BUS|FPE|ILL)|aborted|bus error|illegal|^panic: /im

/** The programs that run a script in a language other than the shell's. */
export const INTERPRETER = /^(?:python|pypy|perl|ruby|node|pwsh)[\d.]*$/

/** These are such scripts, and only pass on the result of a package's script. */
export const PACKAGE_MANAGER = /^(?:npm|yarn|pnpm)\b/

/** Its group is the command whose failure has ended a Python script. */
export const ENDED_BY_COMMAND_LINE = /^subprocess\.CalledProcessError: Command (.*)/

/** Its group is a seed, in the words of any tool or test. */
export const SEED_LINE = /(?:seed(?:ed to| of)?|-test\.shuffle)[ =:"]{1,9}(\d+)/i

/** Its group is the name of an entry that ctest starts. */
export const ENTRY_START_LINE = /^ {0,12}Start {1,8}\d+: (.*\S)/

/** An option that orders tests by chance. */
export const SHUFFLING_OPTION = /^--?(?:[\w.-]{0,40}[._-])?(?:shuffle|random)|runOrder=|^\w*_SHUFFLE=/i

/** An option that orders or picks tests by the results of an earlier run. */
export const CACHING_OPTION =
  /^--(?:[fln]f|sw|stepwise|(?:failed|new)-first|(?:last|rerun)-failed|only-?failures|next-failure|order-by)\b/i

/** Variables that hold options for a tool. */
export const OPTION_VARIABLE = /_ADDOPTS$|^GOFLAGS$|_OPTS$|_SHUFFLE$/

/** Tools that start their tests in the same order each time, unless an option or a printed seed says otherwise. */
export const FIXED_ORDER: readonly Harness[] =
  'gtest catch2 doctest boost-test migraphx pytest unittest go cargo nextest bazel meson mocha node-test playwright rspec minitest ginkgo tap prove'.split(
    ' '
  )

/** Of those, the tools that run tests side by side, so that the order of the results is left to chance. */
export const SIDE_BY_SIDE: readonly Harness[] = 'go cargo nextest bazel meson node-test playwright'.split(' ')

/** pytest-xdist's option to do the same. */
export const SIDE_BY_SIDE_OPTION = /^-n(?:\d+|auto|logical)?$|^--numprocesses\b/
