// What each page's commands need around them. A page's scene may have:
//   files       the files that its commands name, by path
//   inClone     its commands start at the root of a clone, where the command is on the path only if `installed`
//   world       what the stand-in for GitHub serves
//   programs    shell scripts that stand in for other programs, by name
//   before      shell commands that prepare the folder
//   instead     what to run in place of a line that holds placeholders or leaves work to the reader
//   exits       the exit codes of the commands that are meant to fail, in order
//   anyNumbers  the numbers in its shown output differ from run to run
//   check       further assertions, on the folder and all that was printed
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { zip } from '../support/github.js'
import { branch, gtestLog, repeatedLog } from '../support/histories.js'
import { A, bump, fails, ran } from '../support/scenes.js'
import { cases, reseed } from '../support/simulate.js'
import { read } from './blocks.js'

/** Commands that build or test the project itself, each with the line of .ci/run that runs it. */
export const RUN_BY_CI = {
  'npm ci && npm test': 'npm ci && npm test',
  'npm run bundle': 'node scripts/bundle.mjs',
  'npm run lint': 'npm run --silent lint',
  'npm run test:tools': 'npm run --silent test:tools'
}

const RUN_URL = 'https://github.com/acme/libs/actions/runs/123'
const [RED, GREEN] = ['f', 'p'].map(result => gtestLog([['Kiln.Heats', result]]))

/** Pull request 77, whose run 123 has a regression, a hang and a flake. */
function redRun() {
  reseed(1)
  const { run, baseOf } = bump({ size: 6, greenJobs: 0 })
  return { run: { ...run, id: 123 }, base: baseOf(1) }
}

/** A branch on which one test flakes in every other run. */
function flakyBranch() {
  reseed(1)
  const list = [{ name: 'Race.Wins', ms: 500 }, ...cases(5)]
  return branch(4, n => ({ [A]: n % 2 ? [ran(list, fails('Race.Wins')), ran(list)] : [ran(list)] }))
}

const countOf = (text, pattern) => text.match(pattern)?.length ?? 0

/** The pages whose commands need only Node.js and a shell. */
export const QUICK_PAGES = {
  'CONTRIBUTING.md': () => ({}),
  'docs/command.md': () => ({
    world: redRun(),
    files: {
      'first-try.log': RED,
      'second-try.log': RED,
      'main.log.gz': gzipSync(GREEN),
      'attempt-1/job.log': RED,
      'attempt-2/job.log': GREEN,
      'job.log': RED,
      'logs_5521.zip': zip({ '0_test.txt': RED })
    },
    check({ printed }) {
      expect(printed).toMatch(/fix 1 regression and 1 hang[^]*"outcome": ?"blocking"[^]*1 flake/)
      expect(countOf(printed, /^ {2}(?:unconfirmed|regression) +Kiln.Heats/gm)).toBe(3)
    }
  }),
  'docs/quarantine.md': () => ({
    world: redRun(),
    before: `flake-triage ${RUN_URL} --save run-123`,
    files: {
      'projects/miopen/test/gtest/test_categories.yaml': `test_categories:
  standard: { test_patterns: ['*'], labels: [standard] }
exclude_gpu:
  exclude_gpu_gfx120X_linux:
    test_patterns: ['Old.Test']
    labels: [standard, ex_gpu_gfx120X]
`
    },
    check({ cwd, printed }) {
      expect(printed).toMatch(/^\+.*GPU_Softmax_FP16.BackwardLogChannel[^]*Nothing was written/m)
      expect(readFileSync(join(cwd, '.github/flake-triage.yml'), 'utf8')).toContain('ticket: "42"')
      expect(readFileSync(join(cwd, 'projects/miopen/test/gtest/test_categories.yaml'), 'utf8')).not.toContain('ROCM-7')
    }
  }),
  'docs/troubleshooting.md': () => ({
    world: redRun(),
    files: { 'job.log': RED },
    // The search for secrets finds none.
    exits: [1],
    check: ({ printed }) => expect(countOf(printed, /^Blocking: fix 1 regression and 1 hang/gm)).toBe(4)
  })
}

/** Sends a query to the server of scripts/with-clickhouse.sh, which has only its HTTP port open. */
const CLICKHOUSE_CLIENT = `exec node --input-type=module -e '
  const query = process.argv[1]
  const rows = query.startsWith("INSERT") ? fs.readFileSync(0) : ""
  const response = await fetch(process.env.CLICKHOUSE_URL, { method: "POST", body: query + "\\n" + rows })
  console.log(await response.text())
  process.exitCode = response.ok ? 0 : 1' -- "$2"`

const CONV_CASES = Array.from({ length: 138 }, (_, index) => `Full/GPU_Conv_FP32.Run/${index}`)

const GEMM_TEST = { 'gemm_test.cpp': read('__tests__/fixtures/docs/gemm_test.cpp') }
const compile = (folder, flags = '') =>
  `mkdir ${folder} && g++ -g ${flags} gemm_test.cpp -lgtest -lgtest_main -pthread -o ${folder}/tests`

/** The pages whose commands need other programs too. */
export const INSTALLED_PAGES = {
  'README.md': () => ({ inClone: true }),
  'docs/tutorial.md': () => ({ inClone: true, exits: [124], anyNumbers: true }),
  'docs/run.md': () => ({
    files: { ...GEMM_TEST, 'ci/test.sh': '#!/bin/sh\nenv -u HANG build/tests\n' },
    before: `${compile('build', '-DFIXED')} && chmod +x ci/test.sh && export HANG=1`,
    exits: [124],
    anyNumbers: true
  }),
  'docs/bisect.md': () => ({
    inClone: true,
    installed: true,
    files: {
      Makefile: 'build/tests: kiln.cpp\n\tmkdir -p build && g++ kiln.cpp -lgtest -lgtest_main -pthread -o build/tests\n'
    },
    before: `git init --quiet && git add Makefile
      commit() {
        printf '#include <gtest/gtest.h>\\nTEST(Kiln, Cools) { EXPECT_LT(%s, 100); }\\n' "$1" >kiln.cpp && git add kiln.cpp
        git -c user.name=Test -c user.email=test@example.invalid commit --quiet --message "$2"
      }
      commit 20 Start && git tag v1.4 && commit 200 'Skip the cooling fan' && commit 201 Later`,
    instead: {
      'npm run bench:bisect -- --bayesect DIR': 'npm run bench:bisect -- --searches 1'
    }
  }),
  'docs/fix.md': () => ({
    files: {
      ...GEMM_TEST,
      'before.log': repeatedLog(192, CONV_CASES, (round, index) => (round < 150 && index === round % 138 ? 'f' : 'p')),
      'after.log': repeatedLog(192, CONV_CASES)
    },
    instead: { 'cp -r build old': `mv build old && ${compile('build', '-DFIXED')}` },
    before: compile('build'),
    anyNumbers: true,
    check: ({ printed }) => expect(printed).toContain('before: 150 of 26,496 (0.48 to 0.66%). After: 0 of 26,496')
  }),
  'docs/history.md': () => ({
    inClone: true,
    installed: true,
    world: flakyBranch(),
    programs: { 'clickhouse-client': CLICKHOUSE_CLIENT },
    check: ({ printed }) => expect(printed).toMatch(/\tRace\.Wins\t/)
  }),
  'docs/tickets.md': () => ({
    installed: true,
    world: flakyBranch(),
    check: ({ printed }) => expect(printed).toMatch(/Flaky test: Race\.Wins/)
  }),
  'docs/performance.md': () => ({
    inClone: true,
    instead: {
      'npm run bench -- --mikepenz DIR --dorny DIR --test-summary DIR': 'npm run bench -- --rounds 1 "20 cases"',
      'npm run bench:growth': 'npm run bench:growth -- --rounds 1 "steps of one job"'
    }
  })
}
