import { basename, dirname } from 'node:path'
import { groupBy } from '../model/collections.ts'
import type { LocalFile } from './local-files.ts'

const isReport = ({ path }: LocalFile): boolean => /\.(?:xml|zip)$/i.test(path)

const isMixed = (files: LocalFile[]): boolean => files.some(isReport) && !files.every(isReport)

/** `console-7.log` and `results_007.xml` are marked alike, and so are `first.log` and `first.xml`. */
const markOf = ({ name }: LocalFile): string =>
  name.match(/\d+/g)?.map(Number).join() ?? basename(name).replace(/\..*/, '')

/** Takes out the groups that hold both a log and a report. */
function pairOff(files: LocalFile[], keyOf: (file: LocalFile) => unknown): [LocalFile[][], LocalFile[]] {
  const groups = [...groupBy(files, keyOf).values()]
  return [groups.filter(isMixed), groups.filter(group => !isMixed(group)).flat()]
}

/**
 * Splits a folder of repeated runs into the files of each. A log and a report are of one run if their names are marked
 * alike, or else if they share a folder: any subfolder, or the top if no other log is there. Any other file is a run.
 */
export function runsAmong(files: LocalFile[]): LocalFile[][] {
  const logs = files.filter(file => !isReport(file))
  if (logs.length === 1) return [files]
  const [inFolders, loose] = pairOff(files, file => (dirname(file.name) === '.' ? file : file.name.split('/')[0]))
  const [alike, single] = pairOff(loose, markOf)
  return [...inFolders, ...alike, ...single.map(file => [file])]
}
