import { countsIn } from '../patterns/counts.ts'
import { afterRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

function rules(run: TestRun): LineRule[] {
  return [
    // The run begins here, since a spec that calls `process.exit` leaves no summary. Other programs print `Started`
    // too.
    on(/^Started$/, () => {
      if (run.wasStartedAs('jasmine')) run.begin()
      return false
    }),
    on(/^ {2}Message:$/, () => {
      const [, spec, suite] = /^\d+\) (.+)|^Suite error: (.+)/.exec(run.previousLine) ?? []
      const name = spec ?? suite
      if (spec && run.previousLine.startsWith('1) ')) run.noteLastMark()
      return name !== undefined && run.detail(run.fail(name, spec ? 'failure' : 'not-started'), /^ {2}|^$/)
    }),
    on(/^(\d+ specs?, \d+ failures?.*)/, counts => {
      const filter = /^Ran \d+ of \d+ specs?$/.exec(run.previousLine)?.[0]
      run.finish({ ...countsIn(counts, { total: 'specs?', failed: 'failures?', skipped: 'pending specs?' }), filter })
    }),
    afterRun(/^Incomplete: /, () => run.errorOutsideTests()),
    afterRun(/^(?:Finished in [\d.]+ seconds?$|Randomized with seed \d+ \(jasmine )/)
  ]
}

export const grammar: Grammar = {
  opens: /^(?:Started$| {2}Message:$|\d+ specs?, \d+ failure)/,
  rules,
  failures: {
    ...JAVASCRIPT,
    noise: /^ {2}(?:Message|Stack):$|^\s+at <Jasmine>$/,
    timeout: /^Error: Timeout - Async (?:function|callback) /
  }
}
