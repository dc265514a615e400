import { countsIn } from '../patterns/counts.ts'
import { afterRun, inRun, on, type Grammar, type LineRule } from '../patterns/grammar.ts'
import type { TestRun } from '../patterns/test-run.ts'

const SUMMARY = /^(\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips.*)/
const COUNT_WORDS = { total: 'runs|tests', failed: 'failures|errors', skipped: 'skips', neutral: 'assertions' }
const HEADING = /^(?: *\d+\) )?(Failure|Error|Skipped):$/
const NEXT = /^(?:(?:bin\/)?rails test \S|Finished in \d| ?(?:FAIL|ERROR|SKIP)[ []|\S+#test_.* = )/

const inDetails = (text: string): boolean => !HEADING.test(text) && !SUMMARY.test(text) && !NEXT.test(text)

function rules(run: TestRun): LineRule[] {
  function details(name: string, place: string): boolean {
    const word = HEADING.exec(run.previousLine)?.[1]
    if (word === undefined) return false
    if (word === 'Skipped') run.follower = inDetails
    else {
      const failure = run.fail(name)
      if (place) failure.lines.push(place)
      run.detail(failure, inDetails)
    }
    return true
  }

  function result(name: string, seconds: string, mark: string): void {
    if (mark === '.') run.pass(name, Number(seconds) * 1000)
    else if (mark === 'S') run.skip(name)
    else run.fail(name)
  }

  return [
    inRun(/^(\S.{0,300}#test_.*?) = ([\d.]+) s = ([.FES])$/, result),
    inRun(/^(\S.{0,300}#test_.*?) =(?: .*)?$/, name => run.start(name)),
    inRun(
      /^([\d.]+) s = ([.FES])$/,
      (seconds, mark) => run.running.size === 1 && result([...run.running.keys()].join(), seconds, mark)
    ),
    on(/^Run options:(.*) --seed (\d+)(.*)/, (before, seed, after) => {
      const filter = /(?:-n|--name|-e|--exclude)[ =].*/.exec(before + after)?.[0]
      Object.assign(run.begin().summary, { seed: Number(seed), filter })
    }),
    on(/^(\S.{0,300}#test_.*?)(?: \[(.+:\d+)\])?:$/, details),
    // The form of minitest-reporters.
    on(/^ ?(?:FAIL|ERROR) (\S.{0,300}#test_.*) \([\d.]+s\)$/, name =>
      run.detail(run.fail(name), /^(?:\s|$|Minitest::)/)
    ),
    inRun(HEADING),
    inRun(/^(?:bin\/)?rails test \S+:\d+$/),
    // Rails stops at a failure in this way too. The summary still follows.
    inRun(/^[.FES]*Interrupted\. Exiting/, () => run.note({ stoppedEarly: true })),
    on(SUMMARY, counts => run.finish(countsIn(counts, COUNT_WORDS))),
    afterRun(/^(?:You have skipped tests\. |Coverage report generated for |(?:Line|Branch) Coverage: [\d.]+% \()/)
  ]
}

export const grammar: Grammar = {
  opens:
    /^(?:Run options:.* --seed \d|\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, \d+ skips|(?: ?FAIL |ERROR )?[A-Z][\w:]*#test_)/,
  rules,
  setUp: /\.rb:\d+:in [`'](?:[\w:]+#)?(?:before_)?setup'$/,
  keyOf: name => name.replace('#', '.'),
  failures: { frame: /^\s*(\S{1,400}\.rb):(\d+)(?::in .*)?$/ }
}
