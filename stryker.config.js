import { tmpdir } from 'node:os'
import { join } from 'node:path'

export default {
  mutate: [
    'src/judge/{rules,accounting,work,compare/failures}/**/*.ts',
    'src/judge/facts/{observe,filtered-pass}.ts',
    'src/judge/problems/test-problems.ts',
    'src/live/retry/**/*.ts',
    'src/read/marks/retries.ts',
    'src/read/tools/retry-signs.ts'
  ],
  testFiles: ['__tests__/{collect,judge,live,read}/**/*.test.js'],
  plugins: ['./scripts/mutate/runner.mjs', './scripts/mutate/survivors.mjs'],
  testRunner: 'bundled',
  reporters: ['progress-append-only', 'json', 'survivors'],
  jsonReporter: { fileName: 'coverage/mutants.json' },
  tempDirName: join(tmpdir(), 'flake-triage-mutate'),
  cleanTempDir: 'always',
  ignorePatterns: ['/coverage', '/.ci'],
  disableTypeChecks: false,
  concurrency: 1,
  // This leaves room for a busy machine. Endless loops are found sooner, by counting.
  timeoutMS: 60_000,
  dryRunTimeoutMinutes: 20
}
