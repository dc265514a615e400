/** A job's name without its shard. */
export const laneOf = (job: string): string =>
  job
    .replace(
      / ?[([]?\b(?:(?:shard|split|partition)[ _:=#-]{0,2}\d+(?:(?: ?\/ ?| of |-of-)\d+)?|(?:part|chunk|group|batch) \d+(?:\/| of )\d+)\b[)\]]?/gi,
      ''
    )
    .replace(/ ?[([]\d+(?:\/| of )\d+[)\]]|, \d+\/\d+(?=[,)])/g, '')
    .replace(/(\([a-z_]+), \d{1,2}, \d{1,2}(?=, )/, '$1')
    .trim() || job

/** A parameterised or typed test's name without its parameter. */
export function familyOf(test: string): string {
  const bracket = test.indexOf('[')
  if (bracket > 0 && test.endsWith(']')) return test.slice(0, bracket)
  const parts = /^((?:\w+\/)?[A-Za-z_]\w*)(\/\d+)?(\.\w+)(\/\w+)?$/.exec(test)
  return parts ? `${parts[1]}${parts[2] ? '/*' : ''}${parts[3]}${parts[4] ? '/*' : ''}` : test
}

/** Whether `text` fits `pattern`, where `*` stands for any text and all else is literal: test names hold `[` and `/`. */
export function fits(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop()
  if (last === undefined) return text === pattern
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
  /** Spells a GPU so that names of one family are equal. */
  gpuFamily(name: string): string
  /** Parts of a name that change from run to run although the work stays the same. Each has the global flag. */
  changingParts: readonly RegExp[]
}
