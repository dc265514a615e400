import * as core from '@actions/core'
import { hasStatus } from '../github/failures.ts'
import type { Repository } from '../github/repository.ts'
import { treeOf } from '../github/tree.ts'
import { groupBy, unique } from '../model/collections.ts'
import { messageOf } from '../text/errors.ts'
import { clip, quote } from '../text/phrases.ts'
import type { Report } from '../model/report.ts'
import { CONCLUSIONS, publishCheck, publishedChecks, type CheckAnnotation } from '../github/publish/check.ts'
import { annotationsOf, type Annotation } from '../render/annotations.ts'
import { headline } from '../render/headline.ts'
import { BRIEF_BYTES, renderSummary } from '../render/markdown/summary.ts'
import { normalise, pathMapper, suffixesOf } from '../text/source-paths.ts'
import type { Identity } from './identity.ts'

const COMMANDS = { failure: core.error, warning: core.warning, notice: core.notice }
/** The runner shows ten of each level for a step; one is kept for the action's closing message. */
const COMMANDS_PER_LEVEL = 9

const forCheck = ({ level, title, message, place }: Annotation): CheckAnnotation[] =>
  place
    ? [{ path: place.path, start_line: place.line, end_line: place.line, annotation_level: level, title, message }]
    : []

function annotateByCommands(annotations: Annotation[]): void {
  for (const [level, ofLevel] of groupBy(annotations, ({ level }) => level))
    for (const { title, message, place } of ofLevel.slice(0, COMMANDS_PER_LEVEL))
      COMMANDS[level](message, { title, file: place?.path, startLine: place?.line })
}

/** The report's annotations with their places in the commit's files, and sentences on what did not work. */
async function placeAnnotations(repository: Repository, report: Report): Promise<[Annotation[], string[]]> {
  const problems: string[] = []
  const paths = unique(
    report.findings.flatMap(({ subjects }) => subjects.flatMap(({ location }) => location?.file ?? []))
  )
  let tree = { files: [] as string[], submodules: [] as string[] }
  try {
    if (paths.length > 0)
      tree = await treeOf(
        repository,
        report.run.sha,
        paths.map(path => suffixesOf(normalise(path)))
      )
  } catch (error) {
    problems.push(
      `Annotations have no source lines: the commit's files could not be listed (${quote(messageOf(error))}). That needs \`contents: read\`.`
    )
  }
  return [annotationsOf(report, pathMapper(tree)), problems]
}

/**
 * Publishes the check, or writes its annotations to this job if that fails. Returns sentences on what did not work. It
 * reads what it needs while `superseded` is being settled, and writes nothing if that is true.
 */
export async function annotate(
  repository: Repository,
  report: Report,
  { name, rank, isShared }: Identity,
  actions: string[],
  superseded: Promise<boolean>
): Promise<string[]> {
  const { sha, url } = report.run
  const [[annotations, problems], published] = await Promise.all([
    placeAnnotations(repository, report),
    publishedChecks(repository, name, sha).catch(() => undefined)
  ])
  if (await superseded) return []
  try {
    const summary = renderSummary(report, { maxBytes: BRIEF_BYTES, actions })
    const title = clip(headline(report), 250)
    const check = {
      name,
      sha,
      url,
      rank,
      isShared,
      conclusion: CONCLUSIONS[report.outcome],
      title,
      summary,
      annotations: annotations.flatMap(forCheck)
    }
    await publishCheck(repository, check, published)
  } catch (error) {
    annotateByCommands(annotations)
    const advice =
      "With the permission `checks: write` they would stand in a check of their own. A fork's pull request gets it only in a `workflow_run` workflow."
    problems.push(
      hasStatus(error, 403, 404)
        ? `Annotations were written to this job. ${advice}`
        : `The check could not be published (${quote(messageOf(error))}).`
    )
  }
  return problems
}
