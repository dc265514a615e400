const NAMED_SHARD =
  / ?[([]?\b(?:(?:shard|split|partition)[ _:=#-]{0,2}\d+(?:(?: ?\/ ?| of |-of-)\d+)?|(?:part|chunk|group|batch) \d+(?:\/| of )\d+)\b[)\]]?/gi
const FRACTION_SHARD = / ?[([]\d+(?:\/| of )\d+[)\]]|, \d+\/\d+(?=[,)])/g

/** A job's name without what is spelt as a shard. */
export const laneOf = (job: string): string => job.replace(NAMED_SHARD, '').replace(FRACTION_SHARD, '').trim() || job

/** The numbers of a job's shard, as `3/4`, however its name spells them. Empty if it has none. */
export const shardOf = (job: string): string =>
  (job.match(NAMED_SHARD) ?? job.match(FRACTION_SHARD))?.[0].match(/\d+/g)?.join('/') ?? ''

/** A parameterised or typed test's name without its parameter. */
export function familyOf(test: string): string {
  const bracket = test.indexOf('[')
  if (bracket > 0 && test.endsWith(']')) return test.slice(0, bracket)
  const parts = /^((?:\w+\/)?[A-Za-z_]\w*)(\/\d+)?(\.\w+)(\/\w+)?$/.exec(test)
  return parts ? `${parts[1]}${parts[2] ? '/*' : ''}${parts[3]}${parts[4] ? '/*' : ''}` : test
}

/** Whether `text` fits `pattern`, where `*` stands for any text and all else is literal: test names hold `[` and `/`. */
export function fits(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return text === pattern
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop() ?? ''
  if (!text.startsWith(first)) return false
  let from = first.length
  for (const part of rest) {
    from = text.indexOf(part, from)
    if (from < 0) return false
    from += part.length
  }
  return text.length - last.length >= from && text.endsWith(last)
}

/** How a project names its jobs, beyond what is common to all projects. */
export interface JobNaming {
  /** Matches each GPU family or architecture in a job's name or labels. It has the global flag. */
  gpu: RegExp
  /** The family that one of those is built and tested in. */
  gpuFamily(name: string): string
  /** Whether two of those may be the same GPU, as a family and one of its members are. */
  isSameGpu(first: string, second: string): boolean
  /** Matches the comma-separated list of the projects that a change touched. */
  changedProjects: RegExp
  /** Matches words that say nothing about a job's work. It has the global flag. */
  filler: RegExp
}
