import type { JunitStyle } from '../../tools/junit-style.ts'
import type { ForEachCase, JunitCase, JunitReport } from './case.ts'
import { groupOf, keyOf, writerOf } from './run.ts'

/** Whether nothing will be asked of a case but its count, provided that no other has its key. */
const isPlainPass = (testCase: JunitCase, { timestamp }: JunitReport, style: JunitStyle | undefined): boolean =>
  testCase.status === 'passed' &&
  !testCase.details?.problems.length &&
  !testCase.isEntry &&
  !style?.marksInterruption?.(testCase) &&
  !style?.wasNotRun?.(testCase, timestamp)

/** Two multiplicative hashes in one number of 52 bits. A set of the keys themselves would keep them all in memory. */
function hashOf(text: string, seed: number): number {
  let high = seed
  let low = seed
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    high = Math.imul(high ^ code, 0x01000193)
    low = Math.imul(low ^ code, 0x5bd1e995)
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0)
}

/**
 * For a report whose passes need only be counted: its cases, with one standing for each row of plain passes in a group.
 * Undefined if two cases may have one key, since a pass may then be a retry.
 */
export function foldPasses(report: JunitReport, forEachCase: ForEachCase): JunitCase[] | undefined {
  const cases: JunitCase[] = []
  const hashes: number[] = []
  let [group, groupHash] = ['', hashOf('', 0)]
  let firstOfRow: JunitCase | undefined
  let style: JunitStyle | undefined
  forEachCase(testCase => {
    if (cases.length === 0) style = writerOf(report, testCase)?.junit
    const nextGroup = groupOf(testCase, style)
    if (nextGroup !== group) [group, groupHash, firstOfRow] = [nextGroup, hashOf(nextGroup, 0), undefined]
    hashes.push(hashOf(keyOf(testCase, style), groupHash))
    const isPass = isPlainPass(testCase, report, style)
    if (isPass && firstOfRow) firstOfRow.count++
    else {
      cases.push(testCase)
      firstOfRow = isPass ? testCase : undefined
    }
  })
  const sorted = new Float64Array(hashes).sort()
  if (sorted.every((hash, index) => hash !== sorted[index + 1])) return cases
  for (const testCase of cases) testCase.count = 1
  return undefined
}
