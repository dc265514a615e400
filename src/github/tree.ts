import type { Repository } from './repository.ts'
import type { Need } from './budget.ts'

interface TreeJson {
  truncated: boolean
  tree: { path: string; type: string }[]
}

/** A huge tree comes cut short; then at most this many paths are asked for one by one. */
const MOST_PROBES = 12

/** The files of a commit. `candidates` are, for each path of interest, its spellings from the most likely on. */
export async function treeOf(
  repository: Repository,
  sha: string,
  candidates: string[][],
  need: Need = 'evidence'
): Promise<{ files: string[]; submodules: string[] }> {
  const { tree, truncated } = await repository.get<TreeJson>(`/git/trees/${sha}`, { recursive: 1 })
  const ofType = (wanted: string): string[] => tree.filter(({ type }) => type === wanted).map(({ path }) => path)
  if (!truncated) return { files: ofType('blob'), submodules: ofType('commit') }
  // In a tree that was cut short, a shorter suffix could look like the best match. So the candidates are asked for one
  // by one.
  const top = new Set((await repository.get<TreeJson>(`/git/trees/${sha}`)).tree.map(({ path }) => path))
  const files: string[] = []
  let probes = 0
  for (const spellings of candidates) {
    for (const path of spellings.filter(spelling => top.has(spelling.split('/')[0] ?? ''))) {
      if (probes++ >= MOST_PROBES) break
      if (!(await repository.file(path, decodeURIComponent(sha), need).catch(() => undefined))) continue
      files.push(path)
      break
    }
  }
  return { files, submodules: ofType('commit') }
}
