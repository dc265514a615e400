export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.js'],
  // These need programs besides Node.js; `npm run test:tools` runs them.
  testPathIgnorePatterns: process.argv.some(word => word.startsWith('__tests__/installed'))
    ? []
    : ['<rootDir>/__tests__/installed/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': [
      '@swc/jest',
      { jsc: { target: 'es2023', parser: { syntax: 'typescript' }, experimental: { keepImportAttributes: true } } }
    ]
  },
  testTimeout: 60_000
}
