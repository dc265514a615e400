import { runsAmong } from '../../src/collect/files/local-runs.ts'

const runsOf = names =>
  runsAmong(names.map(name => ({ name, path: `/runs/${name}`, named: false })))
    .map(files => files.map(({ name }) => name).join('+'))
    .sort()

test.each([
  [['1.log', '2.log', '3.xml'], '1.log 2.log 3.xml'],
  [['a.log', 'a.xml', 'b.log', 'b.xml'], 'a.log+a.xml b.log+b.xml'],
  [['console-7.log', 'console-8.log', 'results_007.xml'], 'console-7.log+results_007.xml console-8.log'],
  [['logs/1.log', 'logs/2.log', 'xml/1.xml', 'xml/2.xml'], 'logs/1.log+xml/1.xml logs/2.log+xml/2.xml'],
  [['a/out.log', 'a/xml/r.xml', 'b/out.log', 'b/xml/r.xml'], 'a/out.log+a/xml/r.xml b/out.log+b/xml/r.xml'],
  [['console.log', 'gtest.xml'], 'console.log+gtest.xml']
])('%j are the runs %s', (names, runs) => {
  expect(runsOf(names).join(' ')).toBe(runs)
})
