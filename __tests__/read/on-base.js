// Judges one log against another that stands for the base.
import { folder, runCli } from '../support/cli.js'

export async function outcomeOnBase(base, change) {
  const cwd = folder({ 'base.log': base, 'change.log': change })
  return (await runCli(['--json', '--base', 'base.log', 'change.log'], { cwd })).json.outcome
}
