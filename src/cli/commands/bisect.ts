import { bisect, type BisectListener, type BisectRequest } from '../../live/bisect/bisect.ts'
import { readLimits } from '../../live/limits.ts'
import { Log } from '../../live/log.ts'
import { Supervisor } from '../../live/supervisor.ts'
import type { Values } from '../../read/settings/settings.ts'
import { commitText, progressText, renderBisection } from '../../render/bisection.ts'
import { renderJson } from '../../render/json.ts'
import { UserError } from '../../text/errors.ts'
import { flagValues, type Arguments } from '../arguments.ts'
import { paint, print, tell } from '../console.ts'
import { ProgressLine } from '../progress-line.ts'

const ROUNDS = 100
const CONFIDENCE_PERCENT = '99'

function confidenceOf(values: Values): number {
  const percent = Number((values.text('confidence') || CONFIDENCE_PERCENT).replace(/%$/, ''))
  return percent >= 80 && percent <= 99.99
    ? percent / 100
    : values.refuse('confidence', 'a percentage from 80 to 99.99')
}

function listenerOf(progress: ProgressLine): BisectListener {
  const onNote = (sentence: string): void => {
    progress.end()
    tell(sentence)
  }
  return {
    onNote,
    onBuild: commit => onNote(`Trying ${commitText(commit)}`),
    onRun: (...state) => progress.show(progressText(...state))
  }
}

export async function bisectCommand({ operands: argv, flags }: Arguments): Promise<number> {
  const { good, bad = 'HEAD', build, reset } = flags
  const test = flags.test?.at(-1)
  if (!good) throw new UserError('Give bisect a commit from before the failure, with --good REV.')
  if (argv.length === 0) throw new UserError('Give bisect the command that fails, after --.')
  if (test === '') throw new UserError('Give --test the name of a test.')
  const values = flagValues(flags)
  const { stallMs, ...limits } = readLimits(values)
  const goal = { confidence: confidenceOf(values), rounds: values.whole('rounds', ROUNDS, 1) }
  const request: BisectRequest = { good, bad, commands: { argv, build, reset, test }, stallMs, goal }
  const supervisor = new Supervisor(new Log(false), limits)
  const progress = new ProgressLine()
  try {
    const bisection = await supervisor.guard(() => bisect(request, supervisor, listenerOf(progress)))
    progress.end()
    if (bisection.interrupted) tell('Interrupted. This is the range so far, and the same command goes on from here.')
    print(flags.json ? renderJson(bisection) : renderBisection(bisection, paint()))
    return supervisor.cancelCode ?? (bisection.interrupted ? 2 : 0)
  } catch (error) {
    progress.end()
    if (supervisor.cancelCode === undefined) throw error
    return supervisor.cancelCode
  }
}
