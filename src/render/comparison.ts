import type { Change, ComparedTest, Comparison } from '../model/comparison.ts'
import { count } from '../text/phrases.ts'
import { gapSentences } from './details.ts'
import { plainSentence } from '../text/plain-text.ts'
import { exactName } from './names.ts'
import { rateText } from './rate.ts'
import { items, section, type Paint } from './terminal-text.ts'

const COLOURS = { fixed: 'green', worse: 'red', inconclusive: 'yellow' } as const satisfies Record<Change, string>
const HEADLINES: Record<Change, string> = {
  fixed: 'Fixed: all that failed before has stopped failing.',
  worse: 'Worse: something fails more often than before.',
  inconclusive: 'Inconclusive: these runs do not show that all is fixed.'
}
const MOST_TESTS = 30

function renderTest({ test, members, verdict, before, after, reason, p }: ComparedTest, paint: Paint): string[] {
  const family = members === undefined ? '' : paint('dim', `  (a family of ${count(members, 'test')})`)
  const chance = p < 1e-6 ? 'p < 0.000001' : `p = ${Number(p.toPrecision(2))}`
  return [
    '',
    `  ${paint([COLOURS[verdict], 'bold'], verdict)}  ${exactName(test)}${family}`,
    `    Failures before: ${rateText(before)}. After: ${rateText(after)}. ${chance}`,
    `    ${plainSentence(reason)}`
  ]
}

export function renderComparison({ verdict, tests, gaps }: Comparison, paint: Paint): string {
  // Members of a listed family are left out, unless they got worse.
  const shown = tests.filter(test => test.family === undefined || test.verdict === 'worse').slice(0, MOST_TESTS)
  const others = tests.length - shown.length
  const headline = tests.length === 0 ? 'Inconclusive: no test was seen to fail on either side.' : HEADLINES[verdict]
  const lines = [
    paint([COLOURS[verdict], 'bold'], headline),
    ...shown.flatMap(test => renderTest(test, paint)),
    ...(others > 0 ? ['', `  --json lists ${count(others, 'more test')}, members of families included.`] : []),
    ...section('Could not be read', items(gapSentences(gaps)), paint)
  ]
  return `${lines.join('\n')}\n`
}
