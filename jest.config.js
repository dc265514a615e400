const isNamed = folder => process.argv.some(word => word.startsWith(`__tests__/${folder}`))

/** These run only when they are named: the first take long, and the second need programs besides Node.js. */
const SEPARATE_FOLDERS = ['end-to-end', 'installed']

export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.js'],
  testPathIgnorePatterns: SEPARATE_FOLDERS.filter(folder => !isNamed(folder)).map(
    folder => `<rootDir>/__tests__/${folder}/`
  ),
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2023', parser: { syntax: 'typescript' }, experimental: { keepImportAttributes: true } } }
    ]
  },
  testTimeout: 60_000,
  // Tests that start real programs and debuggers wait on the clock, so they run one file at a time.
  maxWorkers: isNamed('installed') ? 1 : '100%'
}
