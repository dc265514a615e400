import { Abandoned, Isolator, type Isolation } from '../../live/isolate/isolate.ts'
import { readLimits } from '../../live/limits.ts'
import { Log } from '../../live/log.ts'
import { programFrom } from '../../live/shell.ts'
import { Supervisor } from '../../live/supervisor.ts'
import { UserError } from '../../text/errors.ts'
import { count } from '../../text/phrases.ts'
import { inert, oneLine } from '../../text/plain-text.ts'
import { redact } from '../../text/redact.ts'
import { renderJson } from '../../render/json.ts'
import { flagValues, type Arguments } from '../arguments.ts'
import { paint, print, tell } from '../console.ts'

function sentenceOf({ verdict, polluters }: Isolation, wasReset: boolean): string {
  if (verdict === 'fails-alone')
    return wasReset
      ? 'fails by itself after each reset, so the cause is in the test or in something that the reset leaves.'
      : 'fails by itself each time. An earlier test may still have left a file that breaks it: give --reset a command that removes such files.'
  if (verdict === 'flaky') return 'both fails and passes in the same order. flake-triage stress measures how often.'
  if (verdict === 'not-reproduced')
    return 'did not fail. Check the seed and the shard, or loop it with flake-triage stress.'
  if (polluters.length === 0)
    return 'passes alone and fails in the whole run each time, but no few earlier tests account for that. Look at what the other tests do as they load.'
  return `passes alone, and fails after ${polluters.length === 1 ? 'this test' : 'these tests together'}:`
}

function renderIsolation(test: string, isolation: Isolation, reset: string | undefined): string {
  const { verdict, polluters, command, launches } = isolation
  return [
    `${paint()('bold', verdict)}  ${oneLine(redact(test))} ${sentenceOf(isolation, reset !== undefined)}`,
    ...polluters.map(polluter => `  ${oneLine(polluter)}`),
    '',
    `That took ${count(launches, 'launch', 'launches')}. To run it${reset === undefined ? '' : ', after the reset'}:`,
    `  ${inert(command)}\n`
  ].join('\n')
}

function tellLaunch(launch: number, earlier: number | undefined, failed: boolean): void {
  const company =
    earlier === undefined ? 'in the whole run' : earlier === 0 ? 'alone' : `after ${count(earlier, 'test')}`
  tell(`Launch ${launch}: it ${failed ? 'fails' : 'passes'} ${company}.`)
}

export async function isolateCommand({ operands, flags }: Arguments): Promise<number> {
  const { suspect = [] } = flags
  const test = flags.test?.at(-1)
  if (!test) throw new UserError('Give isolate the test that fails, with --test NAME.')
  if (operands.length === 0) throw new UserError('Give isolate the whole test command, after --.')
  const supervisor = new Supervisor(new Log(false), readLimits(flagValues(flags)))
  try {
    const isolator = new Isolator(test, supervisor, tellLaunch, flags.reset)
    const found = await supervisor.guard(() => isolator.isolate(programFrom(operands), suspect))
    const isolation = { ...found, polluters: found.polluters.map(redact) }
    print(flags.json ? renderJson(isolation) : renderIsolation(test, isolation, flags.reset))
    return 0
  } catch (error) {
    if (!(error instanceof Abandoned)) throw error
    tell('flake-triage: isolate was stopped before it had an answer.')
    return supervisor.cancelCode ?? 2
  }
}
