import type { LocalInput } from './collect/files/from-files.ts'
import { collectFiles } from './collect/files/from-files.ts'
import { hashOfHarnesses } from './collect/digests/harnesses.ts'
import { Gaps } from './collect/gaps.ts'
import type { InsideRun } from './collect/target/job-list.ts'
import { DEFAULT_CONFIG, type Config, type Scope } from './model/config.ts'
import type { Evidence } from './model/execution.ts'
import { isoDay } from './text/phrases.ts'
import type { Report } from './model/report.ts'
import type { Source } from './collect/sources/source.ts'
import { judge, judgeAndAsk } from './judge/judge.ts'

/** The whole flow: collect and read, then judge. Rendering and publishing take the report from here. */

export interface Triage {
  report: Report
  evidence: Evidence
}

export interface ConfigFile {
  path: string
  /** Undefined if there is no such file. */
  read: () => Promise<Uint8Array | undefined>
}

export const today = (): string => isoDay(Date.now())

/** A config that cannot be fetched excuses nothing; one that is invalid is an error. */
export async function loadConfig(file: ConfigFile, gaps: Gaps): Promise<Config> {
  const bytes = await gaps.around(`the config file ${file.path}`, () => file.read())
  return bytes ? (await import('./read/settings/config.ts')).parseConfig(bytes, file.path) : DEFAULT_CONFIG
}

export interface RunOptions {
  scope: Scope
  config: ConfigFile
  date: string
  /** Set if the triage is a job of the run. */
  inside?: InsideRun
  /** Called as soon as the verdicts stand, before it is looked up where the failures came from. */
  whenJudged?: (evidence: Evidence) => void
}

export async function triageRun(source: Source, options: RunOptions): Promise<Triage> {
  const { scope, config: file, date, inside, whenJudged } = options
  const { collectRun } = await import('./collect/collect-run.ts')
  const { relevantEvidence } = await import('./judge/accounting/irrelevant-jobs.ts')
  const gaps = new Gaps()
  const pendingConfig = loadConfig(file, gaps)
  const collected = await collectRun(source, scope, pendingConfig, gaps, inside)
  const config = await pendingConfig
  const evidence = { ...relevantEvidence(collected, config.ignoredJobs), harnessesHash: hashOfHarnesses(config) }
  const judgement = judgeAndAsk(evidence, config, date)
  const { report } = judgement
  whenJudged?.(evidence)
  if (report.findings.length === 0) return { evidence, report }

  // The verdicts stand. What follows only says where the failures came from.
  const { traceFindings } = await import('./collect/origin/trace.ts')
  const laterGaps = new Gaps()
  const findings = await traceFindings({ source, config, gaps: laterGaps }, scope, evidence, judgement)
  return { evidence, report: { ...report, findings, gaps: [...report.gaps, ...laterGaps.list()] } }
}

export async function triageFiles(input: LocalInput, file: ConfigFile): Promise<Triage> {
  const gaps = new Gaps()
  const config = await loadConfig(file, gaps)
  const evidence = await collectFiles(input, config, gaps)
  return { evidence, report: judge(evidence, config, today()) }
}
