import { supervise } from './supervise.ts'

// The step fails unless the work gets to its end and says otherwise.
process.exitCode = 1
void supervise().then(exitCode => (process.exitCode = exitCode))
