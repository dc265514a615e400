import type { Execution, Host } from '../../model/execution.ts'
import type { Facts } from '../../model/reading.ts'
import type { Job } from '../../model/run.ts'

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

/** Whether the name stands for one machine. Some pools give every runner the pool's name. */
export const isKnownMachine = ({ name, anonymous, traits }: Host): boolean => !anonymous && name !== traits.pool

export const onSameHost = (a: Execution, b: Execution): boolean => !a.host.anonymous && a.host.name === b.host.name

/** How many hosts the executions ran on. Each throw-away machine is another host. */
export const countHosts = (executions: Execution[]): number =>
  new Set(executions.map(({ host, id }) => (host.anonymous ? id : host.name))).size

const HARDWARE = ['architecture', 'computeUnits', 'driver', 'os'] as const

/** Whether two hosts are of one kind, as far as is known. */
export const areAlike = ({ traits: a }: Host, { traits: b }: Host): boolean =>
  HARDWARE.every(trait => a[trait] === undefined || b[trait] === undefined || a[trait] === b[trait])
