import { pathMapper } from '../../src/text/source-paths.ts'

const map = pathMapper({
  files: [
    'projects/a/test/plan.cpp',
    'projects/b/test/plan.cpp',
    'test/main.cpp',
    'main.cpp',
    'src/test/java/post/SorterTest.java',
    'CMakeLists.txt'
  ],
  submodules: ['rocm-libraries']
})

test.each([
  ['/__w/libs/libs/projects/a/test/plan.cpp', 'projects/a/test/plan.cpp'],
  ['/__w/libs/libs/external-libs/projects/b/test/plan.cpp', 'projects/b/test/plan.cpp'],
  ['C:\\w\\libs\\Projects/A/test/sub\\../plan.cpp', 'projects/a/test/plan.cpp'],
  ['../../test/main.cpp', 'test/main.cpp'],
  ['SorterTest.java', 'src/test/java/post/SorterTest.java'],
  ['plan.cpp', undefined],
  ['/w/projects/c/test/plan.cpp', undefined],
  ['/__w/TheRock/TheRock/rocm-libraries/projects/x/CMakeLists.txt', undefined],
  ['/w/build/_deps/gtest-src/main.cpp', undefined]
])('%s maps to %s', (path, expected) => {
  expect(map(path)).toBe(expected)
})
