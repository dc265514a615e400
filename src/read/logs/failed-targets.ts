import { unique } from '../../model/collections.ts'
import { shapeOf } from '../console/cause.ts'

const MAKE_FAILED = /^g?make(?:\[(\d+)\])?: \*\*\* \[.*\] Error \d+$/
const MSBUILD_FAILED = /: error MSB\d{4}: /

/** A make that is less deep than the one before only passes on that one's failure. */
function ofMake(lines: string[]): number {
  const depths = lines.flatMap(line => (MAKE_FAILED.test(line) ? [Number(MAKE_FAILED.exec(line)?.[1] ?? 0)] : []))
  return depths.filter((depth, at) => depth >= (depths[at - 1] ?? 0)).length
}

/** How many targets of a build have failed, not counting those that only ran a build in which one failed. */
export function countFailedTargets(lines: readonly string[]): number {
  // A build that is tried again repeats its lines.
  const distinct = unique(lines.map(line => line.trim()))
  const innerBuilds = Math.max(0, lines.filter(line => line.startsWith('ninja: build stopped')).length - 1)
  return Math.max(
    ofMake(distinct),
    distinct.filter(line => line.startsWith('FAILED: ')).length - innerBuilds,
    distinct.filter(line => MSBUILD_FAILED.test(line)).length
  )
}

/** A failed request explains one failed target. So each further one must show that error too. */
export function explainsFailedTargets(error: string, all: readonly string[]): boolean {
  // MSBuild's summary repeats its errors.
  const summary = all.indexOf('Build FAILED.')
  const lines = summary < 0 ? all : all.slice(summary)
  const targets = countFailedTargets(lines)
  return targets <= 1 || targets <= lines.filter(line => shapeOf(line) === shapeOf(error)).length
}
