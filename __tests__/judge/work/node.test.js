import { unvouched } from '../../../src/judge/work/node.ts'

const ran = (...parts) => ({ name: 'done', state: 'ran', parts })
const skipped = { name: 'lint', state: 'skipped' }
const unknown = { name: 'script', state: 'unknown' }

test.each([
  ['work that ran', { name: 'tests', state: 'ran' }, []],
  ['skipped work', skipped, [skipped]],
  ['unknown work', unknown, [unknown]],
  ['harmless work', { ...skipped, harmless: true }, []],
  ['the parts of work that ran, at any depth', ran(skipped, ran(ran(), unknown)), [skipped, unknown]]
])('what is not vouched for in %s', (_, node, expected) => expect(unvouched(node)).toEqual(expected))
