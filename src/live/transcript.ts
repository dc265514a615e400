import { buildLocalExecution } from '../collect/executions/local-execution.ts'
import { JobServices } from '../read/logs/services.ts'
import { StepHeader, WRAPPING_SHELL } from '../read/logs/step-header.ts'
import { StepReader } from '../read/logs/step-reader.ts'
import type { Config } from '../model/config.ts'
import { messageOf } from '../text/errors.ts'
import type { Execution, Gap } from '../model/execution.ts'
import type { LogReading } from '../model/reading.ts'
import { KeptResults } from '../read/console/output.ts'
import { OPTION_VARIABLE } from '../read/tools/retry-signs.ts'
import { oneLine } from '../text/plain-text.ts'
import type { Stamp } from '../read/console/stamps.ts'

/** Reads a command's output and the marks as one step, just as a later triage reads them from the job's log. */
export class Transcript {
  private readonly step: StepReader
  private fault: string | undefined

  /** `script` is the command as shell text. */
  constructor(
    script: string,
    private readonly config: Config,
    private readonly jobName = 'the command'
  ) {
    const header = new StepHeader('')
    for (const line of [...script.split('\n'), WRAPPING_SHELL]) header.add(line)
    const options = Object.entries(process.env).filter(([name]) => OPTION_VARIABLE.test(name))
    for (const line of ['env:', ...options.map(([name, value]) => `  ${name}: ${oneLine(value ?? '')}`)])
      header.add(line)
    const kept = new KeptResults(config.namedPasses)
    this.step = new StepReader(header, new Date().toISOString(), kept, config, new JobServices())
  }

  read(text: string, stamp: Stamp): void {
    try {
      if (this.fault === undefined) this.step.read(text, stamp)
    } catch (error) {
      this.fault = messageOf(error)
    }
  }

  end(exitCode: number, wasCancelled = false): { execution: Execution; gaps: Gap[] } {
    const now = new Date().toISOString()
    const ending = wasCancelled ? 'cancelled' : exitCode === 0 ? 'ok' : 'failed'
    const closingLine = exitCode === 0 ? '' : `The command ended with exit code ${exitCode}.`
    const sections = [this.step.close(ending, now, closingLine, exitCode || undefined)]
    const log: LogReading = { sections, shape: 'whole', traits: {}, tools: {}, artifactIds: [] }
    const what = "the command's output"
    const readings = {
      logs: [{ path: what, name: what, named: true, log }],
      reports: [],
      lostReports: this.fault !== undefined
    }
    const job = { id: 1, name: this.jobName, attempt: 1 }
    const { execution, gaps } = buildLocalExecution(job, readings, this.config.hostPatterns)
    return { execution, gaps: this.fault === undefined ? gaps : [...gaps, { what, why: this.fault }] }
  }
}
