import { groupBy, unique } from '../model/collections.ts'
import { clip, count } from '../text/phrases.ts'
import { inert, plainSentence } from '../text/plain-text.ts'
import { VERDICTS, type Finding, type Report, type Subject } from '../model/report.ts'
import { commandOf } from './advice.ts'
import { causeOf, outputOf } from './cause.ts'
import { labelOf } from './labels.ts'
import { nameOf, shorten } from './names.ts'
import type { PathMapper } from '../text/source-paths.ts'

export interface Annotation {
  level: 'failure' | 'warning' | 'notice'
  title: string
  message: string
  /** Absent if the finding has no line in this repository. */
  place?: { path: string; line: number }
}

/** The subjects of a finding that failed at one source line. */
interface Site {
  finding: Finding
  subjects: [Subject, ...Subject[]]
  level: Annotation['level']
  place: Annotation['place']
  /** 0 for the finding's first line, 1 for its second, and so on. */
  rank: number
}

const LEVELS = ['failure', 'warning', 'notice']
/** More than a check publishes, with or without a source line. */
const MOST_ANNOTATIONS = 500
const NAME_CHARS = 180

function levelOf({ verdict, yours }: Finding, stillFailing: boolean): Annotation['level'] {
  if (stillFailing && VERDICTS[verdict] === 'blocking') return 'failure'
  return yours || (stillFailing && VERDICTS[verdict] === 'rerun-needed') ? 'warning' : 'notice'
}

function sitesOf(finding: Finding, mapPath: PathMapper): Site[] {
  const placeOf = ({ location }: Subject): Annotation['place'] => {
    const path = location && mapPath(location.file)
    return path ? { path, line: Math.max(1, location.line) } : undefined
  }
  const byLine = groupBy(finding.subjects, subject => JSON.stringify(placeOf(subject)))
  return [...byLine.values()].map((subjects, rank) => {
    const stillFailing = subjects.some(subject => subject.stillFailing)
    return { finding, subjects, rank, level: levelOf(finding, stillFailing), place: placeOf(subjects[0]) }
  })
}

function messageOf({ finding, subjects: [subject] }: Site): string {
  // The message, stack and output are those of the finding's first subject.
  const isFirst = subject === finding.subjects[0]
  const command = (isFirst && finding.nextCommand) || commandOf(subject, finding)
  const summary = [
    isFirst ? causeOf(finding).join('\n') : finding.message && `Like: ${finding.message}`,
    plainSentence(subject.reason),
    `Next: ${plainSentence(finding.nextStep)}`,
    command && `$ ${command}`
  ]
  const blocks = [summary.filter(Boolean).join('\n'), isFirst && finding.stack, isFirst && outputOf(finding)]
  return clip(inert(blocks.filter(Boolean).join('\n\n')), 4000)
}

/** One annotation per finding and source line, sorted by level. Every finding gets one before any gets a second. */
export function annotationsOf(report: Report, mapPath: PathMapper): Annotation[] {
  const paths = new Map<string, string | undefined>()
  const cachedMapPath: PathMapper = file => (paths.has(file) ? paths : paths.set(file, mapPath(file))).get(file)
  const counts = { placed: 0, unplaced: 0 }
  const sites = report.findings
    .flatMap(finding => sitesOf(finding, cachedMapPath))
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || a.rank - b.rank)
    .filter(({ place }) => ++counts[place ? 'placed' : 'unplaced'] <= MOST_ANNOTATIONS)
  const names = sites.map(({ subjects }) => nameOf(subjects[0], report))
  return sites.map((site, index) => {
    const others = unique(site.subjects.map(({ test, job }) => test ?? job)).length - 1
    const name = shorten(names[index] ?? '', names, NAME_CHARS)
    const title = `${labelOf(site.finding)}: ${name}${others > 0 ? ` and ${count(others, 'other')}` : ''}`
    return { level: site.level, place: site.place, title: clip(title, 250), message: messageOf(site) }
  })
}
