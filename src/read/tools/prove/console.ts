import { errorLinesOf } from '../../console/describe.ts'
import { detach } from '../../console/lines.ts'
import { inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const NOISE = /^\s*(?:(?:not )?ok\b|1\.\.\d|Dubious, |Failed \d+\/\d+ subtests|# Looks like you failed)|\.t \.+$/

function rules(run: TestRun): LineRule[] {
  const { tail } = run.output
  let file = ''
  let lastResultAt = 0

  /** A file's diagnostics go to standard error, so they may come before its name. */
  function result(word: string): void {
    if (word === 'ok') run.pass(file)
    else if (word === 'skipped') run.skip(file)
    else if (!run.results.failureOf(file)) {
      const printed = tail.since(lastResultAt).filter(line => !NOISE.test(line))
      const comments = printed.filter(line => /^\s*#/.test(line)).map(line => line.replace(/^\s*# ?/, ''))
      const died = comments.length === 0 || comments.some(line => line.startsWith('Looks like your test exited'))
      run.fail(file).lines = died ? errorLinesOf(printed) : comments
    }
    lastResultAt = tail.count
  }

  return [
    on(/^(?:\[[\d:]{8}\] )?(\S{1,300}\.t) \.{2,}(?: (ok|skipped)\b.*| .*)?$/, (path, word) => {
      // With several jobs at once, prove names a file only with its result.
      run.running.clear()
      run.start((file = detach(path)))
      if (word) result(word)
    }),
    inRun(/^(ok)(?: +\d+ ms.*)?$|^(skipped): /, (ok, skipped) => result(ok || skipped)),
    inRun(/^(?:Dubious, test returned|Failed \d+\/\d+ subtests|No subtests run|All \d+ subtests passed)/, () =>
      result('failed')
    ),
    inRun(/^\s*(?:(?:not )?ok \d|1\.\.\d|#)/),
    inRun(/^(\S{1,300}) +\(Wstat: (\d+).* Failed: (\d+)\)$/, (path, status, failed) => {
      if (status !== '0' || failed !== '0') run.fail(path)
    }),
    inRun(/^ {2}(?:Failed tests?|Non-zero \w+ status): /),
    // The file gave fewer results than it planned, or no plan.
    inRun(/^ {2}Parse errors: /, () => run.note({ stoppedEarly: true })),
    on(/^(?:Bailout called\.|FAILED--Further testing stopped)/, () => {
      run.note({ stoppedEarly: true })
      return false
    }),
    inRun(/^Files=(\d+), Tests=\d+, /, files => run.note({ announced: Number(files) })),
    inRun(/^Result: (\w+)$/, word =>
      run.finish({ failedOtherwise: word !== 'PASS' && run.results.failures.length === 0 })
    )
  ]
}

export const grammar: Grammar = {
  opens: /^(?:\[[\d:]{8}\] )?[\w./-]+\.t \.\./,
  rules,
  failures: { frame: /^\s*at (\S+) line (\d+)\.$/ }
}
