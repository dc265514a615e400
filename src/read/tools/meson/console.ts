import type { FailureKind } from '../../../model/tests.ts'
import { detach } from '../../console/lines.ts'
import { inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import { ProgramOutput } from '../patterns/program-output.ts'
import type { TestRun } from '../patterns/test-run.ts'
import type { FailedTest } from '../patterns/groups.ts'

const RESULT =
  /^ *\d+\/(\d+) (\S.*?) +(OK|FAIL|SKIP|IGNORED|TIMEOUT|INTERRUPT|ERROR|EXPECTEDFAIL|UNEXPECTEDPASS|RUNNING)(?:$| +([\d.]+) ?s *(.*))/
const KINDS: Record<string, FailureKind> = { TIMEOUT: 'timeout', UNEXPECTEDPASS: 'unexpected-pass' }

function rules(run: TestRun): LineRule[] {
  let repeating = false
  /** A test's output follows its result, or comes before it in verbose mode. */
  let latest: { name: string; passed?: boolean; failure?: FailedTest; output?: ProgramOutput } = { name: '' }

  function explainLatest(): void {
    if (latest.failure) latest.output?.explain(latest.failure)
    else if (latest.passed) latest.output?.checkPass()
    latest = { name: '' }
  }

  function result(total: string, name: string, word: string, seconds: string, reason: string): void {
    const output = latest.name === name && !latest.failure ? latest.output : undefined
    explainLatest()
    if (repeating) return
    const durationMs = Number(seconds) * 1000
    run.results.summary.announced = Number(total)
    latest = { name: detach(name), output, passed: word === 'OK' }
    if (word === 'RUNNING') run.start(name)
    else if (word === 'OK') run.pass(name, durationMs)
    else if (word === 'INTERRUPT') run.note({ stoppedEarly: true })
    else if (/^(?:SKIP|IGNORED|EXPECTEDFAIL)/.test(word)) run.skip(name)
    else {
      latest.failure = run.fail(name, KINDS[word] ?? (/signal/.test(reason) ? 'crash' : 'failure'), durationMs)
      latest.failure.reason = detach(reason.replace(/^exit status/, 'exit code'))
    }
  }

  run.onClose = explainLatest

  return [
    on(RESULT, result),
    inRun(/^>>> /),
    inRun(/^[―-]{20,} (?:✀|8<) +[―-]+$/, () => {
      latest.output = new ProgramOutput(run, latest.name)
      latest.output.readUntil(/^(?:―{60,}|-{78})$/)
    }),
    inRun(/^Summary of Failures:$/, () => {
      repeating = true
    }),
    inRun(/^Ok: +\d+$/, () => {
      explainLatest()
      repeating = false
      run.finish()
      let failed = 0
      run.follower = text => {
        const [, heading, count] = /^([A-Z][A-Za-z ]{1,20}): +(\d+)$/.exec(text) ?? []
        if (!heading) return false
        if (!/^(?:Expected Fail|Skipped|Ignored)$/.test(heading)) run.note({ failed: (failed += Number(count)) })
        return true
      }
    }),
    on(/^Full log written to \S/, () => run.latest !== undefined)
  ]
}

export const grammar: Grammar = {
  opens: /^ {0,4}\d+\/\d+ \S.* (?:(?:OK|FAIL|SKIP|TIMEOUT|ERROR|EXPECTEDFAIL|UNEXPECTEDPASS) +[\d.]+ ?s|RUNNING$)/,
  rules
}
