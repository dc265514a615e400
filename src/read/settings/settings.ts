import type { Scope } from '../../model/config.ts'
import { UserError } from '../../text/errors.ts'
import { OUTCOMES, severity, type Outcome } from '../../model/report.ts'

export const DEFAULT_CONFIG_PATH = '.github/flake-triage.yml'

/** What the action's inputs and the command's flags have in common. */
export interface Settings {
  scope: Scope
  failOn: Outcome | 'none'
  maxRequests: number
  maxMs: number
  historyRuns: number
  /** A pattern of branch names, whose pull requests `history` reads in place of a branch. Empty for none. */
  historyPulls: string
  /** Empty for the default file, which need not exist. */
  config: string
}

/** Checks values given by name, and names the input or the flag in its errors. */
export class Values {
  constructor(
    private readonly get: (name: string) => string | undefined,
    private readonly label: (name: string) => string
  ) {}

  text(name: string): string {
    return this.get(name)?.trim() ?? ''
  }

  /** Items on lines of their own, or between commas that are outside braces. */
  list(name: string): string[] {
    return this.text(name)
      .split(/\n|,(?![^{]*\})/)
      .map(item => item.trim())
      .filter(Boolean)
  }

  choice<T extends string>(name: string, choices: readonly T[], usual: T): T {
    const value = this.text(name).toLowerCase() || usual
    return choices.find(choice => choice === value) ?? this.refuse(name, `one of ${choices.join(', ')}`)
  }

  flag(name: string, usual: boolean): boolean {
    return this.choice(name, ['true', 'false'], usual ? 'true' : 'false') === 'true'
  }

  whole(name: string, usual: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
    const value = Number(this.text(name) || usual)
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`
    return Number.isInteger(value) && value >= least && value <= most
      ? value
      : this.refuse(name, `a whole number ${range}`)
  }

  minutes(name: string, usual: number): number {
    const value = Number(this.text(name) || usual)
    return value > 0 && value <= 1440 ? value * 60_000 : this.refuse(name, 'a number of minutes above 0, up to 1440')
  }

  refuse(name: string, wanted: string): never {
    throw new UserError(`${this.label(name)} must be ${wanted}, not "${this.text(name)}".`)
  }
}

export function readSettings(values: Values): Settings {
  const baselineRepository = values.text('baseline-repository') || undefined
  if (baselineRepository && !REPOSITORY_NAME.test(baselineRepository))
    values.refuse('baseline-repository', 'of the form owner/name')
  return {
    scope: {
      artifacts: values.list('artifacts'),
      logs: values.choice('logs', ['failed', 'all'], 'failed'),
      baselineRuns: values.whole('baseline-runs', 5, 0, 100),
      baselineWorkflows: values.list('baseline-workflows').map(workflow => workflow.replace(/^.*\//, '')),
      baselineRepository,
      digests: values.flag('digests', true)
    },
    failOn: values.choice('fail-on', ['none', ...OUTCOMES.slice(1)], 'none'),
    maxRequests: values.whole('max-requests', 200, 5),
    maxMs: values.minutes('max-minutes', 10),
    historyRuns: values.whole('history-runs', 60, 1, 1000),
    historyPulls: values.text('history-pulls'),
    config: values.text('config')
  }
}

export const shouldFail = (outcome: Outcome, failOn: Settings['failOn']): boolean =>
  failOn !== 'none' && severity(outcome) >= severity(failOn)

export const REPOSITORY_NAME = /^[\w.-]+\/[\w.-]+$/
