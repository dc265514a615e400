import { CONFIGURED } from '../../model/config.ts'
import { anyOf } from '../../text/any-of.ts'
import type { Harness } from '../../model/tests.ts'
import { lineOf } from '../shell/launchers.ts'
import { startsBuiltProgram } from './commands.ts'

/**
 * What is known of the programs that scripts start. A program that is not listed here may check anything, and may
 * stop at the first failure. Each pattern matches a command whose first word is the program's bare name.
 */

/**
 * - `harmless` only prepares, shows, publishes or cleans up.
 * - `check` may fail without a word.
 * - `linter` reports every fault that it finds, and runs no tests.
 * - `build` runs no tests.
 */
export type ProgramKind = 'harmless' | 'check' | 'linter' | 'build'

interface ProgramRow {
  kind: ProgramKind
  pattern: RegExp
  example: string
}

const PACKAGE_MANAGER = String.raw`pip\d?|uv(?: pip)?|poetry|apt(?:-get)?|dnf|yum|apk|brew|choco|conda|(?:micro)?mamba|npm|bundle|rustup|docker|podman|git(?: lfs)?|go mod`
const FETCHING_VERB = 'install|ci|sync|update|download|pull|login|clone|fetch|submodule'

/** Commands that download or install what others have built. */
const FETCHES = anyOf({ before: /^/, after: /(?: |$)/ }, [
  [new RegExp(String.raw`(?:${PACKAGE_MANAGER}) (?:-\S+ )*(?:${FETCHING_VERB})`), 'apt-get -y install cmake'],
  // These take any other word, such as `ci`, for the name of one of the project's scripts.
  [/(?:pnpm|yarn|composer) (?:-\S+ )*install|(?:pnpm|composer) update|pnpm fetch/, 'composer install'],
  [/(?:apk|pnpm|yarn) add/, 'yarn add left-pad'],
  [/(?:conda|(?:micro)?mamba) create/, 'conda create -n ci'],
  [/yarn$/, 'yarn']
])

/** A download of a single file may be a check, such as that of a server, so it is not harmless. */
export const fetchesFiles = (argv: string[]): boolean =>
  FETCHES.test(lineOf(argv)) || /^(?:curl|wget) /.test(lineOf(argv))

/** The first row that matches counts. A test checks each example. */
// prettier-ignore
export const PROGRAMS: readonly ProgramRow[] = [
  { kind: 'check', pattern: /^(?:test|\[\[?|\(\(|case|[ef]?grep|rg|cmp|jq)(?: |$)/, example: 'grep -q PASSED test.log' },
  { kind: 'check', pattern: /^(?:diff|git diff)\b.* --quiet\b|^awk .*exit/, example: 'git diff --quiet' },
  { kind: 'harmless', pattern: /^(?::|true|false|echo|printf|cd|pushd|popd|export|unset|local|declare|readonly|read|shift|set|shopt|trap|exit|return|break|continue|wait|ulimit|umask)(?: |$)/, example: 'echo done' },
  { kind: 'harmless', pattern: /^(?:mkdir|mktemp|rm|rmdir|cp|mv|ln|ls|touch|chmod|chown|tar|zip|unzip|gzip|xz|zstd|basename|dirname|realpath|readlink|find(?!.* -exec))(?: |$)/, example: 'rm -rf scratch' },
  { kind: 'harmless', pattern: /^(?:cat|tee|head|tail|sort|uniq|wc|sed|awk|cut|tr|seq|sleep|kill|pkill|date|env|printenv|pwd|which|uname|nproc|df|du|free|ps|dmesg|s?ccache)(?: |$)/, example: 'tail -n 50 server.log' },
  { kind: 'harmless', pattern: /^(?:source|\.) (?:\S*\b(?:activate|env)|(?:\/(?:opt|etc|usr)|~|\$HOME)\/\S+)$|^g?make clean$/, example: 'source /opt/ros/setup.bash' },
  { kind: 'harmless', pattern: /^(?:python[\d.]*|pip\d?|pytest|node|npm|yarn|pnpm|go|cargo|rustc|ruby|java|mvn|php|dotnet|cmake|ctest|ninja|g?make|gcc|g\+\+|clang\S*|hipcc|nvcc|git|docker) --?version$/, example: 'cmake --version' },
  { kind: 'harmless', pattern: /^(?:go|git|docker) version$|^(?:python[\d.]*|pip\d?|cargo|rustc) -V$/, example: 'go version' },
  { kind: 'harmless', pattern: FETCHES, example: 'apt-get -y install gdb' },
  { kind: 'harmless', pattern: /^git (?:add|commit|config|tag|push|log|status|rev-parse)\b|^(?:docker|podman)(?:[ -]compose)? (?:down|logs|rm|rmi|kill|stop|cp|ps|tag|push|logout|system)\b/, example: 'docker compose down' },
  { kind: 'harmless', pattern: /^(?:aws s3 (?:cp|sync)|gsutil|scp|rsync|twine upload|gh (?:release|pr comment|issue)|codecov|coveralls)(?: |$)/, example: 'aws s3 cp coverage.xml s3://bucket/' },
  { kind: 'harmless', pattern: /^(?:coverage (?:combine|xml|html|json|lcov|erase)|lcov|genhtml|gcovr?|grcov|go tool cover)(?!.*fail)(?: |$)/, example: 'coverage xml' },
  { kind: 'linter', pattern: /^(?:pycodestyle|pydocstyle|pyflakes|flake8|pylint|ruff|black|isort|mypy|pyright|codespell|yamllint|pre-commit run)(?: |$)/, example: 'flake8 shop' },
  { kind: 'linter', pattern: /^(?:eslint|prettier|stylelint|biome|markdownlint|(?:vue-)?tsc(?!.* (?:-b|--build)\b)|rubocop|phpcs|phpstan)(?: |$)/, example: 'tsc --noEmit' },
  { kind: 'linter', pattern: /^(?:shellcheck|actionlint|clang-format(?:-\d+)?|cpplint|gofmt|cargo fmt|rustfmt)(?: |$)/, example: 'cargo fmt --check' },
  { kind: 'build', pattern: /^(?:configure|cmake(?! .*(?:--target|-t|-P|--workflow)\b)|(?:g?make|ninja)(?: -C \S+| -\S+| \d+| \$\S+| all| \w+=\S*)*$|meson (?:setup|compile)|[gc]\+\+|g?cc|clang\S*)(?: |$)/, example: 'cmake --build build' },
  { kind: 'build', pattern: /^(?:go (?:build|vet|generate)|cargo (?:build|check|clippy)|dotnet (?:restore|build)|javac|bazel build|swift build)(?: |$)/, example: 'go vet ./...' }
]

export function kindOfProgram(argv: string[]): ProgramKind | undefined {
  const line = lineOf(argv)
  const kind = PROGRAMS.find(({ pattern }) => pattern.test(line))?.kind
  // A program of the project's may have the name of one of the system's.
  const isOfProject = /\//.test(argv[0] ?? '') && !/^(?:\/usr(?:\/local)?)?\/s?bin\/|venv\/bin\//.test(argv[0] ?? '')
  return isOfProject && (kind === 'harmless' || kind === 'check') ? undefined : kind
}

/** The commands that run a tool's tests and nothing after them, where they do not simply start with its name. */
// prettier-ignore
const TEST_COMMANDS: Record<Harness, RegExp> = {
  ant: /^ant(?: -\S+)* test$/,
  bazel: /^bazel(?:isk)? (?:\S+ )*(?:test|coverage)\b/,
  bun: /^bun test\b/,
  cargo: /^(?:cargo|cross) (?:\S+ )?(?:test|llvm-cov|miri test)\b/,
  cucumber: /^cucumber(?:-js)?\b/,
  dart: /^(?:dart|flutter) (?:run )?test\b/,
  deno: /^deno test\b/,
  dotnet: /^dotnet (?:test|vstest)\b/,
  ginkgo: /^(?:ginkgo|go test)\b/,
  go: /^(?:go test|gotestsum)\b/,
  gradle: /^gradlew? (?:.* )?(?:--continue\b|\S*[tT]est(?: -\S+(?: [^-\s]\S*)?)*$)/,
  jest: /^(?:jest|react-scripts test)\b/,
  'junit-platform': /^java .*junit/,
  junit4: /^java .*JUnitCore/,
  karma: /^(?:karma|ng test)\b/,
  lit: /^(?:llvm-)?lit(?:\.py)?(?: |$)/,
  meson: /^meson test\b/,
  minitest: /^(?:rake|rails) test$|^ruby (?:-\S+ )*\S+_test\.rb/,
  nextest: /^cargo (?:\S+ )?nextest\b/,
  'node-test': /^(?:node|tsx) (?:\S+ )*--test\b/,
  phpunit: /^(?:phpunit|paratest)\b/,
  pytest: /^py\.?test(?:-?3)?(?: |$)/,
  rspec: /^rspec\b|^rake spec$/,
  scalatest: /^sbt (?:\S+ )*test$/,
  // The later phases of Maven run further tests and checks.
  surefire: /^mvnw?(?!.* (?:verify|install|deploy|site|\w+:\w+)(?: |$)) /,
  // Node.js 20 prints TAP unless its output is a terminal.
  tap: /^(?:bats|tap|tape)(?: |$)|^(?:node|tsx) (?:\S+ )*--test\b/,
  unittest: /^(?:unittest|python[\d.]* manage\.py test|django-admin test)\b/,
  xctest: /^(?:swift|xcodebuild)(?: \S+)* test\b/
}

/** These are libraries, so their tests are run by a program that the project builds. */
const LIBRARIES: readonly Harness[] = ['gtest', 'catch2', 'doctest', 'boost-test', 'migraphx']

/** A configured harness counts as one, since no command is known to be its own. */
export const isLibrary = (harness: Harness): boolean => LIBRARIES.includes(harness) || harness.startsWith(CONFIGURED)

/** Whether the command is the test tool itself, and not a wrapper that may have more to do after it. */
export function runsOnlyTestsOf(harness: Harness, argv: string[]): boolean {
  if (isLibrary(harness)) return startsBuiltProgram(argv)
  // A script may be named after the tool that it starts, as `jest-and-lint.sh` is.
  if (/\.(?:ba)?sh$/.test(argv[0] ?? '')) return false
  const line = lineOf(argv)
  return TEST_COMMANDS[harness]?.test(line) ?? line.split(' ')[0] === harness
}

/**
 * - `fetches` gets sources, tools, caches or credentials.
 * - `reports` passes on the results of earlier steps, and so fails when those did or left nothing.
 * - `publishes` releases or labels what earlier steps have made.
 */
export type ActionKind = 'fetches' | 'reports' | 'publishes'

/** The actions that are known to say nothing about a change. A test checks each example. */
// prettier-ignore
export const ACTIONS: readonly { kind: ActionKind; pattern: RegExp; example: string }[] = [
  { kind: 'fetches', pattern: /^actions\/(?:checkout|cache(?:\/restore)?|download-artifact)@|^[\w.-]+\/setup-[\w-]+@/i, example: 'actions/setup-node@v6' },
  { kind: 'fetches', pattern: /^(?:docker\/login-action|aws-actions\/configure-aws-credentials|dtolnay\/rust-toolchain|Swatinem\/rust-cache|pnpm\/action-setup|hendrikmuhs\/ccache-action)@/i, example: 'Swatinem/rust-cache@v2' },
  { kind: 'reports', pattern: /^(?:actions\/upload-artifact|codecov\/[\w-]+|coverallsapp\/github-action|slackapi\/slack-github-action|[\w.-]+\/flake-triage)@/i, example: 'codecov/codecov-action@v5' },
  { kind: 'reports', pattern: /^(?:dorny\/test-reporter|mikepenz\/action-junit-report|EnricoMi\/publish-unit-test-result-action(?:\/\w+)*|test-summary\/action|ctrf-io\/github-test-reporter)@/i, example: 'dorny/test-reporter@v2' },
  { kind: 'publishes', pattern: /^(?:actions\/(?:cache\/save|upload-pages-artifact|configure-pages|deploy-pages|labeler)|marocchino\/sticky-pull-request-comment|re-actors\/alls-green)@/i, example: 'actions/deploy-pages@v4' },
  { kind: 'publishes', pattern: /^(?:softprops\/action-gh-release|peaceiris\/actions-gh-pages|JamesIves\/github-pages-deploy-action|pypa\/gh-action-pypi-publish)@/i, example: 'pypa/gh-action-pypi-publish@release/v1' }
]

/** Undefined for an action that may do anything. */
export const kindOfAction = (uses: string): ActionKind | undefined =>
  ACTIONS.find(({ pattern }) => pattern.test(uses))?.kind
