import { basename, dirname } from 'node:path'
import { groupBy } from '../../model/collections.ts'
import type { LocalFile } from './local-files.ts'
import { mayHoldReports } from './local-names.ts'

const isReport = ({ path }: LocalFile): boolean => mayHoldReports(basename(path))

const isMixed = (files: LocalFile[]): boolean => files.some(isReport) && !files.every(isReport)

/** The numbers in a file's name, or else its stem: equal for `console-7.log` and `results_007.xml`. */
const runLabelOf = ({ name }: LocalFile): string =>
  name.match(/\d+/g)?.map(Number).join() ?? basename(name).replace(/\..*/, '')

/** Returns the groups that hold both a log and a report, and then the remaining files. */
function pairOff(files: LocalFile[], keyOf: (file: LocalFile) => unknown): [LocalFile[][], LocalFile[]] {
  const groups = [...groupBy(files, keyOf).values()]
  return [groups.filter(isMixed), groups.filter(group => !isMixed(group)).flat()]
}

/**
 * Splits a folder of repeated runs into the files of each. A log and a report belong to one run if they share a
 * subfolder, if their names have the same label, or if there is only one log. Every other file is a run by itself.
 */
export function runsAmong(files: LocalFile[]): LocalFile[][] {
  const logs = files.filter(file => !isReport(file))
  if (logs.length === 1) return [files]
  const [inFolders, loose] = pairOff(files, file => (dirname(file.name) === '.' ? file : file.name.split('/')[0]))
  const [alike, single] = pairOff(loose, runLabelOf)
  return [...inFolders, ...alike, ...single.map(file => [file])]
}
