import type { Host } from '../model/execution.ts'
import type { Facts } from '../model/reading.ts'
import type { Job } from '../model/run.ts'

/** Names of single-use machines: GitHub-hosted runners, and the pods of actions-runner-controller. */
const THROW_AWAY = /^(?:GitHub Actions|Hosted Agent)\b|-runner-[a-z\d]{5}$/

export function hostOf(job: Job, facts: Facts | undefined, patterns: readonly RegExp[]): Host {
  const runner = job.runner || facts?.runner || ''
  const node = patterns.map(pattern => pattern.exec(runner)?.[1]).find(Boolean) ?? facts?.node
  const pool =
    job.labels
      .filter(label => label !== 'self-hosted')
      .sort()
      .join(', ') || undefined
  const system = /windows|macos|linux|ubuntu/i.exec(`${pool} ${runner}`)?.[0].toLowerCase()
  return {
    name: node ?? (runner || 'unknown host'),
    anonymous: node === undefined && (runner === '' || THROW_AWAY.test(runner)),
    traits: { ...facts?.traits, os: system === 'ubuntu' ? 'linux' : system, pool }
  }
}
