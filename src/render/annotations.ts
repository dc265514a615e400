import { groupBy } from '../model/collections.ts'
import { clip, list } from '../model/phrases.ts'
import { VERDICTS, type Finding, type Report } from '../model/report.ts'
import { labelOf, nameOf } from './headline.ts'
import { inert, oneLine } from '../model/plain-text.ts'
import type { PathMapper } from './source-paths.ts'

export interface Annotation {
  level: 'failure' | 'warning' | 'notice'
  title: string
  message: string
  /** Absent if the finding has no line in this repository. */
  place?: { path: string; line: number }
}

const LEVELS = ['failure', 'warning', 'notice']

function levelOf({ verdict, yours }: Finding, stillFailing: boolean): Annotation['level'] {
  if (stillFailing && VERDICTS[verdict] === 'blocking') return 'failure'
  return yours || (stillFailing && VERDICTS[verdict] === 'rerun-needed') ? 'warning' : 'notice'
}

/** One annotation per finding and source line, sorted by level. Every finding gets one before any gets a second. */
export function annotationsOf({ findings }: Report, mapPath: PathMapper): Annotation[] {
  const paths = new Map<string, string | undefined>()
  const mapped = (file: string): string | undefined =>
    (paths.has(file) ? paths : paths.set(file, mapPath(file))).get(file)
  const ranked = findings.flatMap(finding => {
    const placed = finding.subjects.map(subject => {
      const path = subject.location && mapped(subject.location.file)
      return { subject, place: path ? { path, line: Math.max(1, subject.location?.line ?? 1) } : undefined }
    })
    const lines = [...groupBy(placed, ({ place }) => place && `${place.path}:${place.line}`).values()]
    return lines.map((group, rank) => {
      const [{ subject, place }] = group
      const names = list([...new Set(group.map(member => nameOf(member.subject)))], 2)
      const text = [
        subject.reason,
        `Next: ${finding.nextStep}`,
        ...(subject === finding.subjects[0] ? ['', finding.excerpt] : [])
      ]
        .join('\n')
        .trim()
      const level = levelOf(
        finding,
        group.some(member => member.subject.stillFailing)
      )
      return {
        rank,
        annotation: {
          level,
          place,
          title: clip(oneLine(`${labelOf(finding)}: ${names}`), 250),
          message: clip(inert(text), 4000)
        }
      }
    })
  })
  ranked.sort((a, b) => LEVELS.indexOf(a.annotation.level) - LEVELS.indexOf(b.annotation.level) || a.rank - b.rank)
  return ranked.map(({ annotation }) => annotation)
}
