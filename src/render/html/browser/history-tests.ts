import type { Breakage, Creep, Flake, Quarantine, Trend } from '../../../model/history.ts'
import { count, duration, list, number, percent } from '../../../text/phrases.ts'
import { QUARANTINE_ADVICE, scopeOf } from '../../history-tables.ts'
import type { JobNamer } from '../../names.ts'
import { subline, code, hint, link, sentence, type Child } from './dom.ts'
import type { Section } from './layout.ts'
import { badge, OUTCOME_MARKS, RESULT_MARKS, type Mark } from './marks.ts'
import { rateBar, trendLegend, trendMarks } from './rate.ts'
import { table, type Column } from './table.ts'
import { originSentence } from '../../suspects.ts'
import { suspectList } from './suspects.ts'

const QUARANTINE_MARKS: Record<Quarantine['state'], Mark> = {
  release: OUTCOME_MARKS.passed,
  passing: OUTCOME_MARKS.excused,
  failing: OUTCOME_MARKS.blocking,
  unseen: RESULT_MARKS.unread
}

const testCell = ({ test, lanes, message, url, origin }: Flake | Breakage, jobName: JobNamer): Child[] => [
  code(test),
  subline(list(lanes.map(jobName), 2)),
  subline(link(message || 'Its latest failure', url)),
  origin && subline(originSentence(origin)),
  ...suspectList(origin?.suspectCommits)
]

const TREND: Column<{ trend: Trend }> = ['Runs, oldest first', ({ trend }) => trendMarks(trend)]

const ranking = <T>(title: string, intro: Child[], items: T[], columns: Column<T>[]): Section | undefined =>
  items.length === 0 ? undefined : { title, body: [...intro, table(title, items, columns)] }

export const flakesSection = (title: string, flakes: Flake[], jobName: JobNamer): Section | undefined =>
  ranking(
    title,
    [
      hint(
        'The costliest first. The dot is the rate, from 0 to 100%, and the band is where the true rate probably lies (95% confidence).'
      ),
      trendLegend()
    ],
    flakes,
    [
      [
        'Test',
        flake => [...testCell(flake, jobName), flake.members > 1 && subline(`${number(flake.members)} members flaked`)]
      ],
      ['Cost', ({ lostMs, reruns }) => [duration(lostMs), subline(count(reruns, 're-run'))]],
      [
        'Job runs that flaked',
        ({ rate, confirmed, unread }) => [
          ...rateBar(rate),
          subline(`${number(confirmed)} passed on a re-run${unread > 0 ? `; ${number(unread)} not read` : ''}`)
        ]
      ],
      TREND
    ]
  )

export const breakagesSection = (breakages: Breakage[], jobName: JobNamer): Section | undefined =>
  ranking('Failures not shown to be flakes', [], breakages, [
    ['Test', breakage => testCell(breakage, jobName)],
    [
      'Last seen',
      ({ stillFailing, failedRuns }) => [
        stillFailing ? badge(RESULT_MARKS.failed, 'failing') : badge(RESULT_MARKS.passed, 'passing'),
        subline(`failed ${count(failedRuns, 'run')}`)
      ]
    ],
    TREND
  ])

export const creepSection = (creeping: Creep[], jobName: JobNamer): Section | undefined =>
  ranking('Near their limit', [hint('Median times of the oldest and the latest passes.')], creeping, [
    ['Test', ({ test, job }) => [code(test), subline(jobName(job))]],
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
    [
      'Entry',
      entry => [code(entry.pattern), subline(sentence(scopeOf(entry))), subline(link(entry.source, entry.source))]
    ],
    [
      'Advice',
      ({ state, cleanRuns, neededRuns }) => [
        badge(QUARANTINE_MARKS[state], QUARANTINE_ADVICE[state]),
        subline(`${count(cleanRuns, 'clean run')}, ${number(neededRuns)} needed`)
      ]
    ],
    ['Job runs that failed', ({ rate }) => rateBar(rate)],
    TREND
  ])
