import { run } from './run.ts'

// If the work were ever left hanging, Node.js would exit with 0, and a required check would pass.
const failUnfinished = (): void => void (process.exitCode = 1)
process.once('beforeExit', failUnfinished)
void run().then(() => process.off('beforeExit', failUnfinished))
