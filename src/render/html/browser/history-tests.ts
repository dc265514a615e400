import type { Breakage, Creep, Flake, Quarantine, Trend } from '../../../model/history.ts'
import { count, duration, list, number, percent } from '../../../model/phrases.ts'
import { shortJob } from '../../headline.ts'
import { subline, code, hint, link, type Child } from './dom.ts'
import type { Section } from './layout.ts'
import { badge, OUTCOME_MARKS, RESULT_MARKS, type Mark } from './marks.ts'
import { rateBar, trendLegend, trendMarks } from './rate.ts'
import { table, type Column } from './table.ts'

const QUARANTINE_STATES: Record<Quarantine['state'], [Mark, string]> = {
  release: [OUTCOME_MARKS.passed, 'release it'],
  passing: [OUTCOME_MARKS.excused, 'keep it'],
  failing: [OUTCOME_MARKS.blocking, 'still fails'],
  unseen: [RESULT_MARKS.unread, 'not seen to run']
}

const testCell = ({ test, lanes, message, url }: Flake | Breakage): Child[] => [
  code(test),
  subline(list(lanes.map(shortJob), 2)),
  subline(link(message || 'Its latest failure', url))
]

const TREND: Column<{ trend: Trend }> = ['Runs, oldest first', ({ trend }) => trendMarks(trend)]

const ranking = <T>(title: string, intro: Child[], items: T[], columns: Column<T>[]): Section | undefined =>
  items.length === 0 ? undefined : { title, body: [...intro, table(title, items, columns)] }

export const flakesSection = (title: string, flakes: Flake[]): Section | undefined =>
  ranking(
    title,
    [
      hint('The costliest first. The dot is the rate, from 0 to 100%, and the band its 95% Wilson interval.'),
      trendLegend()
    ],
    flakes,
    [
      ['Test', flake => [...testCell(flake), flake.members > 1 && subline(`${number(flake.members)} members flaked`)]],
      ['Cost', ({ lostMs, reruns }) => [duration(lostMs), subline(count(reruns, 're-run'))]],
      [
        'Executions that flaked',
        ({ rate, confirmed, unread }) => [
          ...rateBar(rate),
          subline(`${number(confirmed)} confirmed${unread > 0 ? `; ${count(unread, 'execution')} unread` : ''}`)
        ]
      ],
      TREND
    ]
  )

export const breakagesSection = (breakages: Breakage[]): Section | undefined =>
  ranking('Failures not shown to be flakes', [], breakages, [
    ['Test', testCell],
    [
      'Last seen',
      ({ stillFailing, failedRuns }) => [
        stillFailing ? badge(RESULT_MARKS.failed, 'failing') : badge(RESULT_MARKS.passed, 'passing'),
        subline(`failed ${count(failedRuns, 'run')}`)
      ]
    ],
    TREND
  ])

export const creepSection = (creeping: Creep[]): Section | undefined =>
  ranking('Near their limit', [hint('Median times of the oldest and the latest passes.')], creeping, [
    ['Test', ({ test, job }) => [code(test), subline(shortJob(job))]],
    [
      'Takes',
      ({ recentMs, earlierMs, executions }) => [
        `${duration(recentMs)}, was ${duration(earlierMs)}`,
        subline(count(executions, 'timed pass', 'timed passes'))
      ]
    ],
    [
      'Limit',
      ({ limitMs, recentMs, timeouts }) => [
        `${duration(limitMs)}, ${percent(recentMs / limitMs)} used`,
        timeouts > 0 && subline(count(timeouts, 'timeout'))
      ]
    ],
    ['Reaches it', ({ runsLeft }) => (runsLeft === undefined ? 'no growth seen' : `in about ${count(runsLeft, 'run')}`)]
  ])

export const quarantinesSection = (quarantines: Quarantine[]): Section | undefined =>
  ranking('Known issues and quarantines', [], quarantines, [
    ['Entry', ({ pattern, source }) => [code(pattern), subline(link(source, source))]],
    [
      'Advice',
      ({ state, cleanRuns, neededRuns }) => [
        badge(...QUARANTINE_STATES[state]),
        subline(`${count(cleanRuns, 'clean run')}, ${number(neededRuns)} needed`)
      ]
    ],
    ['Executions that failed', ({ rate }) => rateBar(rate)],
    TREND
  ])
