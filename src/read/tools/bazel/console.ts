import { entryOf } from '../../../model/collections.ts'
import { anyOf } from '../../../text/any-of.ts'
import { detach } from '../../console/lines.ts'
import { inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { ProgramOutput } from '../patterns/program-output.ts'
import type { TestRun } from '../patterns/test-run.ts'

const LABEL = String.raw`(@{0,2}[\w.~+-]*//\S*)`
const STATUS = new RegExp(
  String.raw`^${LABEL} +(?:\([\w/ ]*cached\) +)?(PASSED|FAILED TO BUILD|FAILED|FLAKY|TIMEOUT|NO STATUS|SKIPPED|INCOMPLETE)\b(?:.* in ([\d.]+)s$)?`
)

/** Bazel prints the output of failed tests as they end, and the status of every test in a closing table. */
function rules(run: TestRun): LineRule[] {
  /** One for each failed attempt or shard of a target. */
  const outputs = new Map<string, ProgramOutput[]>()
  const notices = new Map<string, string>()

  function fail(target: string, word: string, durationMs?: number): void {
    const [first, ...others] = outputs.get(target) ?? []
    const failure = run.fail(target, word === 'TIMEOUT' ? 'timeout' : 'failure', durationMs)
    // Bazel does not print the passing attempt of a flaky target. Its failed cases would look uncleared, so they are
    // left out.
    if (word === 'FLAKY') first?.describe(failure)
    else for (const output of first ? [...others, first] : []) output.explain(failure)
    if (word === 'FLAKY') run.results.retry(target)
  }

  function status(target: string, word: string, seconds: string): boolean {
    const durationMs = seconds ? Number(seconds) * 1000 : undefined
    run.running.clear()
    if (word === 'PASSED') run.pass(target, durationMs)
    else if (word === 'SKIPPED') run.skip(target)
    else if (word === 'FAILED' || word === 'TIMEOUT' || word === 'FLAKY') fail(target, word, durationMs)
    else run.results.summary.stoppedEarly = true
    if (word === 'FAILED TO BUILD') run.note({ failedOtherwise: true })
    outputs.delete(target)
    notices.delete(target)
    return word !== 'FAILED TO BUILD'
  }

  run.onClose = ({ kind }) => {
    // The progress line always names some running test. That test is blamed after a timeout or cancellation, but not
    // after a crash.
    if (kind === 'crash') run.running.clear()
    for (const [target, word] of notices) fail(target, word)
  }

  return [
    on(STATUS, status),
    on(new RegExp(String.raw`^(FAIL|TIMEOUT): ${LABEL} .*\((?:see |Summary)`), (word, target) =>
      notices.set(detach(target), word)
    ),
    on(new RegExp(String.raw`^={20} Test output for ${LABEL}(?: \(.*\))?:$`), target => {
      const output = new ProgramOutput(run, target)
      if (notices.has(target)) entryOf(outputs, detach(target), () => []).push(output)
      output.readUntil(/^={80}$/, () => notices.has(target) || output.checkPass())
    }),
    on(new RegExp(String.raw`^\[[\d,]+ / [\d,]+\] (?:[^;]*; )?Testing ${LABEL}[^;]*; \d+s`), target => {
      if (run.running.has(target)) return
      run.running.clear()
      run.start(target)
      // What Bazel prints meanwhile is not the test's.
      run.output.inTest = false
    }),
    on(/^(?:FLAKY|FAILED): \S*\/\/\S+ \(Summary\)|^INFO: Build completed, \d+ tests? FAILED/),
    on(
      /^There were tests whose specified size is too big\. |^Test cases: finished with |^INFO: Build completed successfully, /,
      () => run.latest !== undefined
    ),
    inRun(/^ {2}(?:\S+\.log$|Stats over )/),
    on(/^Executed \d+ out of (\d+) tests?: (.*)/, (total, counts) => {
      // A terse summary leaves out the targets that passed.
      const passed = Number(/(\d+) tests? pass/.exec(counts)?.[1] ?? 0)
      run.finish({ passed, announced: Number(total) })
    })
  ]
}

export const grammar: Grammar = {
  opens: anyOf({ before: /^/ }, [
    [/@{0,2}\/\/\S+ +(?:\(|PASSED|FAILED|FLAKY|TIMEOUT|NO STATUS)/, '//shop:cart_test    FAILED in 0.3s'],
    [/(?:FAIL|TIMEOUT): @{0,2}\/\//, 'FAIL: //shop:cart_test (see test.log)'],
    [/={20} Test output for /, '==================== Test output for //shop:cart_test:'],
    [/\[[\d,]+ \/ [\d,]+\] .*Testing \/\//, '[9 / 12] 1 / 3 tests; Testing //shop:cart_test; 4s'],
    [/Executed \d+ out of \d+ test/, 'Executed 3 out of 3 tests: 3 tests pass.'],
    [/INFO: Build completed, /, 'INFO: Build completed, 1 test FAILED, 4 total actions']
  ]),
  rules
}
