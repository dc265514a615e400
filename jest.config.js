const withInstalled = process.argv.some(word => word.startsWith('__tests__/installed'))

export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.js'],
  // These need programs besides Node.js; `npm run test:tools` runs them.
  testPathIgnorePatterns: withInstalled ? [] : ['<rootDir>/__tests__/installed/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2023', parser: { syntax: 'typescript' }, experimental: { keepImportAttributes: true } } }
    ]
  },
  testTimeout: 60_000,
  // Tests that start real programs and debuggers wait on the clock, so they run one file at a time.
  maxWorkers: withInstalled ? 1 : '100%'
}
