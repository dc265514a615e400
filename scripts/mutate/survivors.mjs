// Stryker's reporter: a line for each mutant that no test killed, then the score of each file and folder.
import { dirname } from 'node:path'
import { declareValuePlugin, PluginKind } from '@stryker-mutator/api/plugin'

/** The runner gives a reason for an endless loop. A timeout by the clock has none, and may be due to a busy machine. */
const isKilled = ({ status, statusReason }) => status === 'Killed' || (status === 'Timeout' && Boolean(statusReason))

function shorten(code) {
  const line = code.replace(/\s+/g, ' ')
  return line.length > 200 ? `${line.slice(0, 140)} … ${line.slice(-60)}` : line
}

function describe(file, lines, { location: { start, end }, replacement, ...mutant }) {
  const original = lines.slice(start.line - 1, end.line)
  original.push(original.pop().slice(0, end.column - 1))
  const tried = `survived ${mutant.testsCompleted} ${mutant.static ? 'tests, static' : `of ${mutant.coveredBy?.length} tests`}`
  const fate = { Survived: tried, NoCoverage: 'not reached' }[mutant.status] ?? mutant.statusReason ?? 'timed out'
  return `${file}:${start.line}:${start.column}  ${shorten(original.join(' ').slice(start.column - 1))}  ⟶  ${shorten(replacement)}  [${fate}]`
}

function score(name, mutants) {
  const killed = mutants.filter(isKilled).length
  const unreached = mutants.filter(({ status }) => status === 'NoCoverage').length
  return `${((100 * killed) / mutants.length).toFixed(1)}%  ${name}: ${killed} of ${mutants.length} killed, ${unreached} not reached`
}

function onMutationTestReportReady({ files }) {
  const folders = {}
  for (const file of Object.keys(files).sort()) {
    const { source, mutants } = files[file]
    const lines = source.split('\n')
    const survivors = mutants.filter(mutant => !isKilled(mutant)).sort((first, second) => first.id - second.id)
    console.log(['', score(file, mutants), ...survivors.map(mutant => describe(file, lines, mutant))].join('\n'))
    folders[dirname(file)] = [...(folders[dirname(file)] ?? []), ...mutants]
  }
  const scores = Object.entries(folders).map(([folder, mutants]) => score(`${folder}/`, mutants))
  console.log(['', ...scores, score('in all', Object.values(folders).flat())].join('\n'))
}

export const strykerPlugins = [declareValuePlugin(PluginKind.Reporter, 'survivors', { onMutationTestReportReady })]
