import { detach } from '../../console/lines.ts'
import { inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

/** `Class.method`. Apple's systems print `-[Module.Class method]`. */
const nameOf = (printed: string): string =>
  printed.replace(/^-\[(?:\w+\.)?(\w+) (\w+)\]$/, '$1.$2').replace(/\(\)$/, '')

function rules(run: TestRun): LineRule[] {
  let errors: string[] = []

  function result(printed: string, word: string, seconds: string): void {
    const [name, durationMs] = [nameOf(printed), Number(seconds) * 1000]
    if (word === 'passed') run.pass(name, durationMs)
    else if (word === 'skipped') run.skip(name)
    else run.fail(name, 'failure', durationMs).lines.push(...errors)
    errors = []
  }

  /** A test that has started and has no result by now has ended its program. */
  function finish(failed: boolean): void {
    run.interrupt({ kind: 'crash', stamp: run.stamp, elapsedMs: undefined })
    run.finish({ failedOtherwise: failed && run.results.failures.length === 0 })
  }

  return [
    on(/^Test [Cc]ase '([^']+)' started/, printed => run.start(detach(nameOf(printed)))),
    on(/^Test [Cc]ase '([^']+)' (passed|failed|skipped) (?:on '.*' )?\(([\d.]+) seconds\)\.?$/, result),
    inRun(/^(\S{1,400}:\d+): error: (?:-\[[^\]]+\]|\w+\.\w+) : (.*)/, (place, message) =>
      errors.push(detach(message), `at ${detach(place)}`)
    ),
    inRun(/^Test Suite '(?:All|Selected) tests' (passed|failed) /, word => finish(word === 'failed')),
    // xcodebuild goes on after a crash, and its later suites may all pass.
    inRun(/^Restarting after unexpected exit/, () =>
      run.interrupt({ kind: 'crash', stamp: run.stamp, elapsedMs: undefined })
    ),
    on(/^Test Suite '.*' (?:started|passed|failed) /),
    // Its failures are assertions, of which a test may fail many.
    on(/^\s+Executed \d+ tests?, with /),
    inRun(/^\*\* TEST (?:EXECUTE )?(SUCCEEDED|FAILED) \*\*$/, word => finish(word === 'FAILED'))
  ]
}

export const grammar: Grammar = {
  opens: /^Test [Cc]ase '[^']+' (?:started|passed|failed)/,
  rules,
  failures: { frame: /^at (\S{1,400}):(\d+)$/ }
}
