import { posix } from 'node:path'
import { groupBy } from '../model/collections.ts'

export interface Tree {
  files: string[]
  submodules: string[]
}

export type PathMapper = (buildPath: string) => string | undefined

const FOREIGN = /(?:^|\/)(?:node_modules|site-packages|dist-packages|_deps)\/|^\/usr\/(?:local\/)?(?:include|lib)\//

export const normalise = (path: string): string =>
  posix.normalize(path.replaceAll('\\', '/')).replace(/^(?:\.\.\/)+/, '')

/** The suffixes of a path, the longest first. */
export const suffixesOf = (path: string): string[] =>
  path
    .split('/')
    .map((_, index, parts) => parts.slice(index).join('/'))
    .filter(suffix => !/^(?:\/|\w:)/.test(suffix))

/** Maps a build machine's path to its longest suffix that is a file of the repository, and never guesses between two. */
export function pathMapper({ files, submodules }: Tree): PathMapper {
  const byName = groupBy(files, file => file.slice(file.lastIndexOf('/') + 1).toLowerCase())
  return buildPath => {
    const path = normalise(buildPath)
    const sameName = byName.get(posix.basename(path).toLowerCase()) ?? ([] as string[])
    const onWindows = /^[A-Za-z]:|\\/.test(buildPath)
    const relative = !/^(?:\/|\w:)/.test(path)
    for (const suffix of suffixesOf(path)) {
      const exact = sameName.filter(file => file === suffix)
      const found =
        exact.length > 0 || !onWindows ? exact : sameName.filter(file => file.toLowerCase() === suffix.toLowerCase())
      const before = `/${path.slice(0, -suffix.length)}`.replace('//', '/')
      // A submodule's or a dependency's file may have the same name as a file of the repository.
      const foreign = FOREIGN.test(before) || submodules.some(module => before.includes(`/${module}/`))
      if (found.length > 0) return found.length === 1 && !foreign ? found[0] : undefined
    }
    // A relative path starts somewhere below the root.
    const below = relative ? sameName.filter(file => file.endsWith(`/${path}`)) : []
    return below.length === 1 ? below[0] : undefined
  }
}
