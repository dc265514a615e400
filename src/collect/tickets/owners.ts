import { repositoryOfRemote } from '../../github/commits.ts'
import type { Repository } from '../../github/repository.ts'
import { treeOf } from '../../github/tree.ts'
import { entryOf } from '../../model/collections.ts'
import { readCodeowners } from '../../read/codeowners.ts'
import { decodeText } from '../../text/decoding.ts'
import { normalise, pathMapper, suffixesOf } from '../../text/source-paths.ts'

/** GitHub takes the first of these that exists. */
const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS']

type OwnersOf = (path: string) => string[]

async function codeownersOf(repository: Repository, ref: string | undefined): Promise<OwnersOf> {
  for (const path of PLACES) {
    const bytes = await repository.wholeFile(path, ref)
    if (bytes) return readCodeowners(decodeText(bytes))
  }
  return () => []
}

/**
 * The owners of files that a build machine's paths name. A file in a submodule has those of the submodule's own repository,
 * or else those of its folder. `url` is any address on the repository's server.
 */
export async function findOwners(
  repository: Repository,
  branch: string,
  url: string,
  buildPaths: string[]
): Promise<Map<string, string[]>> {
  if (buildPaths.length === 0) return new Map()
  const spellings = buildPaths.map(path => suffixesOf(normalise(path)))
  const [tree, ownersOf] = await Promise.all([
    treeOf(repository, encodeURIComponent(branch), spellings, 'essential'),
    codeownersOf(repository, branch)
  ])
  const inRepository = pathMapper(tree)
  const submodules = new Map<string, Promise<OwnersOf | undefined>>()
  const ownersInSubmodule = async (folder: string): Promise<OwnersOf | undefined> => {
    const remote = (await repository.submodule(folder, branch, 'essential'))?.remote
    const name = remote && repositoryOfRemote(remote, repository.name, url)
    return name ? codeownersOf(repository.sibling(name), undefined) : undefined
  }
  const find = async (buildPath: string): Promise<string[]> => {
    const path = inRepository(buildPath)
    // A relative path may start in any folder, so only those who own each file that it may name are called on.
    const namesakes = tree.files.filter(file => file.endsWith(`/${normalise(buildPath)}`))
    if (path) return ownersOf(path).filter(owner => namesakes.every(file => ownersOf(file).includes(owner)))
    const whole = `/${normalise(buildPath)}`
    const folder = tree.submodules.find(submodule => whole.includes(`/${submodule}/`))
    if (!folder) return []
    const inside = whole.slice(whole.lastIndexOf(`/${folder}/`) + folder.length + 2)
    const owners = (await entryOf(submodules, folder, () => ownersInSubmodule(folder)))?.(inside)
    return owners?.length ? owners : ownersOf(`${folder}/${inside}`)
  }
  return new Map(await Promise.all(buildPaths.map(async path => [path, await find(path)] as const)))
}
