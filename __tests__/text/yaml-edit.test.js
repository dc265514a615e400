import { addItems } from '../../src/text/yaml/add-items.ts'

const add = (text, more) => addItems(text, { path: ['a', 'list'], items: ['new'], mayNest: true, ...more })

// prettier-ignore
test.each([
  ['a block list', 'a:\n  list:\n    - x  # why\n\n  # next\n  b: 1\n', 'a:\n  list:\n    - x  # why\n    - "new"\n\n  # next\n  b: 1\n'],
  ['a list that is not indented', 'a:\n    list:\n    - x', 'a:\n    list:\n    - x\n    - "new"'],
  ['a flow list', 'a:\n  list: [ x ] # why\n', 'a:\n  list: [ x, "new" ] # why\n'],
  ['an empty flow list', 'a: { list: [] }\n', 'a: { list: ["new"] }\n'],
  ['a key with no value', 'a:\n  list: # none\n  b: 1\n', 'a:\n  list: # none\n    - "new"\n  b: 1\n'],
  ['a null', 'a:\n  list: null\n', 'a:\n  list:\n    - "new"\n'],
  ['a missing list', 'a:\n  b:\nc: 1\n', 'a:\n  b:\n  list:\n    - "new"\nc: 1\n'],
  ['a missing mapping', 'c: |\n  text\n', 'c: |\n  text\na:\n  list:\n    - "new"\n'],
  ['an empty flow mapping', 'a: {}\n', 'a: {list: ["new"]}\n'],
  ['an empty file', '', 'a:\n  list:\n    - "new"\n'],
  ['a file of comments', '# none yet\n', '# none yet\na:\n  list:\n    - "new"\n'],
  ['CRLF', 'a:\r\n  list:\r\n    - x\r\n', 'a:\r\n  list:\r\n    - x\r\n    - "new"\r\n'],
  ['the last of two equal keys', 'a:\n  list: [x]\n  list: [y]\n', 'a:\n  list: [x]\n  list: [y, "new"]\n'],
  ['an alias', 's: &s [x]\na:\n  list: *s # why\n', 's: &s [x]\na:\n  list: # why\n    - *s\n    - "new"\n'],
  ['an alias of nested lists', 's: &s [[x], y]\na:\n  list: *s\n', 's: &s [[x], y]\na:\n  list:\n    - "x"\n    - "y"\n    - "new"\n'],
  ['an alias of the mapping', 's: &s { list: [x] }\na: *s\n', 's: &s { list: [x] }\na:\n  list:\n    - "x"\n    - "new"\n'],
  ['a merged list', 's: &s { list: [x] }\na:\n  <<: *s\n', 's: &s { list: [x] }\na:\n  <<: *s\n  list:\n    - "x"\n    - "new"\n'],
  ['a shared block list', 'a:\n  list: &s # all\n    - x # why\nb: *s\n', 'a:\n  list: # all\n    - &s\n      - x # why\n    - "new"\nb: *s\n'],
  ['a shared flow list', 'a:\n  list: &s [x]\nb: *s\n', 'a:\n  list: ["new", &s [x]]\nb: *s\n'],
  ['an anchor that nothing uses', 'a:\n  list: &s [x]\n', 'a:\n  list: &s [x, "new"]\n']
])('adds to %s and keeps the rest', (_, before, after) => {
  expect(add(before)).toBe(after)
})

test.each([
  ['a shared mapping', 'a: &s\n  list: [x]\nb: *s\n', {}],
  ['a shared list that may not nest', 'a:\n  list: &s [x]\nb: *s\n', { mayNest: false }],
  ['a value that is no list', 'a:\n  list: 7\n', {}]
])('refuses %s', (_, text, more) => {
  expect(add(text, more)).toBeUndefined()
})
