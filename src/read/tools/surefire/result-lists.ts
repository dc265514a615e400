import { gather } from '../../console/in-flight.ts'
import type { Follower, TestRun } from '../patterns/test-run.ts'
import { line, nameOf, TOTALS } from './lines.ts'
import type { FailedTest } from '../patterns/groups.ts'

const AFTER_LEVEL = line('(.*)')
const ENTRY = /^ {1,3}([\w$.]+[.>][^\s:]+)(?::\d+\S*)? ?(.*)/
/** Before version 2.13 an entry is `method(Class): message`, and the first may share the line of its heading. */
const OLD_ENTRY = /^(?:Failed tests:)? {1,3}([\w$]+(?:\[[^\]]*\])?\([\w$.]+\))(?:: (.*))?$/

/** Reads the lists under `Results:`. They tell of reruns, and name the failures whose lines were not seen. */
export function resultLists(run: TestRun): Follower {
  const isComplete = run.results.failures.length > 0
  let list = ''
  let test = ''
  let listedFailure: FailedTest | undefined
  return text => {
    if (TOTALS.test(text) || /BUILD (?:FAILURE|SUCCESS)|<<< /.test(text)) return false
    const rest = AFTER_LEVEL.exec(text)?.[1] ?? ''
    const [, attempt, outcome] = /^ *Run (\d+): (.*)/.exec(rest) ?? []
    const [, listed, message = ''] = OLD_ENTRY.exec(rest) ?? ENTRY.exec(rest) ?? []
    const earlier = run.results.failureOf(test)
    if (/^(?:Failures|Errors|Flakes|Failed tests|Tests in error|Flaked tests):/.test(rest) && !listed) list = rest
    else if (attempt && earlier && Number(attempt) > 1) {
      // Under the other headings, a pass is that of another test with the same name.
      if (outcome === 'PASS' && !list.startsWith('Flake')) return true
      run.results.retry(test)
      if (outcome !== 'PASS') run.fail(test).lines = earlier.lines
    } else if (run.results.failureOf(nameOf(rest, ''))) test = nameOf(rest, '')
    else if (listed && !isComplete) gather((listedFailure = run.fail(nameOf(listed, ''))).lines, message)
    // The further lines of a message have no level.
    else if (listedFailure && rest === text) gather(listedFailure.lines, text)
    return true
  }
}
