import { countBefore, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { JAVASCRIPT } from '../patterns/languages.ts'
import type { TestRun } from '../patterns/test-run.ts'

function rules(run: TestRun): LineRule[] {
  return [
    on(/^ {2}Message:$/, () => {
      const [, spec, suite] = /^\d+\) (.+)|^Suite error: (.+)/.exec(run.previousLine) ?? []
      const name = spec ?? suite
      return name !== undefined && run.detail(run.fail(name, spec ? 'failure' : 'not-started'), /^ {2}|^$/)
    }),
    on(/^(\d+) specs?, (\d+ failures?.*)/, (total, counts) => {
      const [failed = 0, skipped = 0] = ['failure', 'pending'].map(word => countBefore(word, counts))
      const filter = /^Ran \d+ of \d+ specs?$/.exec(run.previousLine)?.[0]
      run.finish({ passed: Math.max(0, Number(total) - failed - skipped), failed, skipped, filter })
    })
  ]
}

export const grammar: Grammar = {
  opens: /^(?: {2}Message:$|\d+ specs?, \d+ failure)/,
  rules,
  failures: {
    ...JAVASCRIPT,
    noise: /^ {2}(?:Message|Stack):$|^\s+at <Jasmine>$/,
    timeout: /^Error: Timeout - Async (?:function|callback) /
  }
}
