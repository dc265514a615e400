import type { OutageKind } from './execution.ts'

export interface KnownIssue {
  test?: string
  lane?: string
  message?: string
  ticket: string
  /** The last day that the entry counts, as YYYY-MM-DD in UTC. */
  expiry: string
}

export interface Signature {
  cause: OutageKind
  pattern: RegExp
}

export interface Thresholds {
  slowPace: number
  healthyPace: number
  hangFactor: number
  flakeProbability: number
}

export interface Config {
  knownIssues: KnownIssue[]
  signatures: Signature[]
  hostPatterns: RegExp[]
  ignoredJobs: string[]
  thresholds: Thresholds
  /** In place of `LIMITS.namedPasses`. Commands that count passes set it; the config file cannot. */
  namedPasses?: number
}

export const DEFAULT_CONFIG: Config = {
  knownIssues: [],
  signatures: [],
  hostPatterns: [],
  ignoredJobs: [],
  thresholds: { slowPace: 2, healthyPace: 1.5, hangFactor: 10, flakeProbability: 0.01 }
}

/** What to collect of a run. */
export interface Scope {
  /** Globs of artifact names; none means small ones that look like test results. */
  artifacts: string[]
  logs: 'failed' | 'all'
  baselineRuns: number
  baselineWorkflows: string[]
  /** `owner/name`, if base runs come from another repository. */
  baselineRepository?: string
  digests: boolean
}
