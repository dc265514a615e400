import { redact } from '../../../text/redact.ts'
import { detach } from '../../console/lines.ts'
import type { PytestSession } from './session.ts'

const COLLECTED =
  /collected (\d+) items?(?:.* (\d+) selected)?|^(?:\d+ workers? \[|gw0 \[|Running (?=\d+ items in this shard))(\d+)/

/** What pytest and its plugins print before the first test. */
export class PytestHeader {
  /** Whether xdist's workers run the tests. */
  parallel = false
  root = ''
  /** The limit of pytest-timeout for each test. */
  limitMs = 0
  /** Whether pytest-timeout ends the whole process at the limit. */
  limitEndsProcess = false

  /** Returns true for the count of tests, which may also count errors. The other lines look like no failure. */
  read(pytestRun: PytestSession, text: string): boolean {
    const { session } = pytestRun
    const [, python] = /^platform \S+ -- (Python \d+\.\d+)/.exec(text) ?? []
    const [, seed] = /^Using --random(?:ly|-order)-seed=(\d+)/.exec(text) ?? []
    const [, root] = /^rootdir: ([^,]+)/.exec(text) ?? []
    const collected = COLLECTED.exec(text)
    if (python) session.scope = detach(`${session.scope}\n${python}`)
    if (seed) session.seed = Number(seed)
    if (root) this.root = detach(root)
    if (root) session.invocation = { folder: redact(this.root) }
    if (collected) pytestRun.collect(Number(collected[3] ?? collected[2] ?? collected[1]))
    this.parallel ||= /^(?:gw0 |created: \d+\/\d+ worker|scheduling tests via)/.test(text)
    this.limitMs = Number(/^timeout: ([\d.]+)s/.exec(text)?.[1]) * 1000 || this.limitMs
    this.limitEndsProcess ||= text === 'timeout method: thread'
    return collected !== null
  }
}
