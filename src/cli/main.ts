import { run } from './command-line.ts'

void run(process.argv.slice(2)).then(exitCode => (process.exitCode = exitCode))
