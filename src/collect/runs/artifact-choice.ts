import picomatch from 'picomatch'
import { LIMITS } from '../../model/limits.ts'
import type { Artifact } from '../../model/run.ts'

const RESULTS =
  /junit|[nx]unit|testng|ctrf|\btrx\b|surefire|failsafe|ctest|gtest|pytest|nextest|tests?[\s_.-]?(?:results?|reports?|outputs?|xml)|\.xml$|^(?:results?|reports?)\b|\b(?:results?|reports?)$/i
const NOT_RESULTS = /coverage|playwright-report|html|\bdist\b|wheel|binar/i

/** Splits a run's artifacts into those to read and those to leave. Build outputs are read only if named. */
export function chooseArtifacts(artifacts: Artifact[], globs: string[]): { chosen: Artifact[]; skipped: Artifact[] } {
  const [exclusions, inclusions] = [
    globs.filter(glob => glob.startsWith('!')),
    globs.filter(glob => !glob.startsWith('!'))
  ]
  const isNamed = picomatch(inclusions, { nocase: true, dot: true })
  const isExcluded = picomatch(
    exclusions.map(glob => glob.slice(1)),
    { nocase: true, dot: true }
  )
  const looksRight = ({ name, sizeBytes }: Artifact): boolean =>
    sizeBytes <= LIMITS.defaultArtifactBytes &&
    RESULTS.test(name.replaceAll('_', '-')) &&
    (/junit|test-results/i.test(name) || !NOT_RESULTS.test(name))
  const isChosen = (artifact: Artifact): boolean =>
    !isExcluded(artifact.name) && (inclusions.length > 0 ? isNamed(artifact.name) : looksRight(artifact))
  const others = artifacts
    .filter(({ name }) => !name.startsWith('flake-triage-'))
    .sort((a, b) => a.createdAt - b.createdAt || a.id - b.id)
  return { chosen: others.filter(isChosen), skipped: others.filter(artifact => !isChosen(artifact)) }
}
