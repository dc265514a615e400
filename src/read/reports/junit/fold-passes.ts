import { areDistinct, numberOf } from '../../../text/hash.ts'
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

/**
 * For a report whose passes need only be counted: its cases, with one standing for each row of plain passes in a group.
 * Undefined if two cases may have one key, since a pass may then be a retry.
 */
export function foldPasses(report: JunitReport, forEachCase: ForEachCase): JunitCase[] | undefined {
  const cases: JunitCase[] = []
  const hashes: number[] = []
  let [group, groupHash] = ['', numberOf('')]
  let firstOfRow: JunitCase | undefined
  let style: JunitStyle | undefined
  forEachCase(testCase => {
    if (cases.length === 0) style = writerOf(report, testCase)?.junit
    const nextGroup = groupOf(testCase, style)
    if (nextGroup !== group) [group, groupHash, firstOfRow] = [nextGroup, numberOf(nextGroup), undefined]
    hashes.push(numberOf(keyOf(testCase, style), groupHash))
    const isPass = isPlainPass(testCase, report, style)
    if (isPass && firstOfRow) firstOfRow.count++
    else {
      cases.push(testCase)
      firstOfRow = isPass ? testCase : undefined
    }
  })
  if (areDistinct(hashes)) return cases
  for (const testCase of cases) testCase.count = 1
  return undefined
}
