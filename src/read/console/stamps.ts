/**
 * Text that starts with a line's timestamp, or is empty if no time is known. It stays text because parsing is slow and
 * few lines' times are ever needed.
 */
export type Stamp = string

/** The timestamps of GitHub, Azure and GitLab; of Jenkins, Buildkite and Taskcluster; and of a browser's copy. */
const STAMP =
  /\d{4}-\d\d-\d\dT[\d:.]{8,18}Z(?: \d\d[OE](?:[ +]|$)| ?)|\[(?:task\w{0,7} )?\d{4}-\d\d-\d\dT[\d:.]{8,18}Z\] ?|\d\d:\d\d:\d\d(?:\.\d{3})?(?: {1,2}|$)|\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT(?: |$)/y

const DAY_MS = 86_400_000

export const GITHUB_STAMP_CHARS = 29

/** GitHub's timestamp has a fixed width and is by far the most common, so it is checked without the pattern. */
const hasGithubStamp = (line: string): boolean =>
  line.length > 28 && line[27] === 'Z' && line[28] === ' ' && line[10] === 'T' && line[19] === '.'

export function stampLength(line: string): number {
  if (hasGithubStamp(line)) return GITHUB_STAMP_CHARS
  STAMP.lastIndex = 0
  return STAMP.test(line) ? STAMP.lastIndex : 0
}

export function timeOf(stamp: Stamp): number | undefined {
  const time = /^(?:\[(?:task\w* )?)?(\w{3}, .{20} GMT|[\d:.TZ-]+)/.exec(stamp)?.[1]
  const at = time ? Date.parse(/(?:Z|GMT)$/.test(time) ? time : `1970-01-01T${time}Z`) : NaN
  return Number.isNaN(at) ? undefined : at
}

export function msBetween(from: Stamp, to: Stamp): number | undefined {
  const [start, end] = [timeOf(from), timeOf(to)]
  if (start === undefined || end === undefined) return undefined
  // A bare time of day starts again at midnight.
  return end < start - DAY_MS / 2 ? end - start + DAY_MS : Math.max(0, end - start)
}
