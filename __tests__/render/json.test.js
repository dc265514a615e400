import { jsonChunks, renderJson } from '../../src/render/json.ts'

const subjects = length => Array.from({ length }, (_, n) => ({ test: `##[é\u009b${n}`, entry: undefined, job: null }))
const finding = size => ({ seed: undefined, past: { trend: [true] }, subjects: subjects(size) })

test.each([
  ['no findings', []],
  ['many findings', Array.from({ length: 2001 }, () => finding(1))],
  ['large findings among small ones', [finding(5000), finding(1), finding(2), finding(5000), null, finding(0)]]
])('a report with %s is the same text in small pieces', (_, findings) => {
  const report = { schemaVersion: 1, missing: undefined, findings, notes: ['a'] }
  const chunks = [...jsonChunks(report)]
  expect(chunks.join('')).toBe(renderJson(report))
  expect(Math.max(...chunks.map(chunk => chunk.length))).toBeLessThan(30_000)
})
