// npm run bench:bisect -- [--searches N] [--confidence PERCENT]... [--bayesect DIR]
// What `bisect` costs and how often it is wrong, on simulated histories. DIR is a clone of git-bayesect.
import { execFileSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build } from 'esbuild'
import { BUILD_COST, SCENES, simulate, SIZE } from './bisect-simulation.mjs'
import { range } from './parts.mjs'

/** Its searches are far longer, and only their median is compared. */
const PEER_SEARCHES = 256

const { values } = parseArgs({
  options: {
    searches: { type: 'string', default: '1024' },
    confidence: { type: 'string', multiple: true, default: ['99'] },
    bayesect: { type: 'string' }
  }
})

const { outputFiles } = await build({
  entryPoints: [join(import.meta.dirname, '../src/live/bisect/search/search.ts')],
  bundle: true,
  format: 'esm',
  write: false
})
const { decide } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)

const ownSearches = scene =>
  range(Number(values.searches))
    .map(seed => simulate(decide, seed, scene))
    .map(search => ({ ...search, right: search.verdict === 'found' && search.first === search.culprit }))

function peerSearches({ after, before, confidence }) {
  const words = [
    resolve(values.bayesect),
    Math.min(values.searches, PEER_SEARCHES),
    SIZE,
    BUILD_COST,
    after,
    before,
    confidence
  ].map(String)
  return JSON.parse(execFileSync('python3', [join(import.meta.dirname, 'bayesect.py'), ...words]))
}

const median = (searches, field) => searches.map(search => search[field]).sort((a, b) => a - b)[searches.length >> 1]
const wrongIn = searches => searches.filter(({ right }) => !right).length
const cell = searches =>
  `${median(searches, 'cost')} (${median(searches, 'builds')}), ${wrongIn(searches)} of ${searches.length} wrong`

console.log(`${SIZE} commits. Median cost in runs (builds), at ${BUILD_COST} runs a build\n`)
console.log(
  '| Confidence | Failure rate after, before | bisect | git-bayesect | Share of its cost |\n|---|---|---|---|---|'
)
for (const percent of values.confidence)
  for (const { after, before } of SCENES) {
    const scene = { after, before, confidence: Number(percent) / 100 }
    const [own, peer] = [ownSearches(scene), values.bayesect && peerSearches(scene)]
    const compared = peer ? [cell(peer), (median(own, 'cost') / median(peer, 'cost')).toFixed(3)] : ['', '']
    console.log(`| ${[`${percent}%`, `${after * 100}%, ${before * 100}%`, cell(own), ...compared].join(' | ')} |`)
  }
