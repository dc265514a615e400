import { touchedTests } from '../../../src/live/stress/changed/touched-tests.ts'

const DECLARES = /^\s*(?:def (test_\w+)|TEST(?:_[FP])?\((\w+, \w+)|func (Test\w+)|test\('(\w+))/

/** The touched tests of a file that is given as a diff, in which each line starts with `+`, `-` or a space. */
function touchedIn(file, diff, save = text => text) {
  const [lines, edits] = [[], { added: [], removed: [] }]
  for (const line of diff)
    if (line.startsWith('-')) edits.removed.push({ before: lines.length + 1, text: line.slice(1) })
    else {
      lines.push(line.slice(1))
      if (line.startsWith('+')) edits.added.push(lines.length)
    }
  const tests = lines.flatMap((text, at) => {
    const name = DECLARES.exec(text)?.slice(1).find(Boolean)
    return name ? { name: name.replace(', ', '.'), file, line: at + 1 } : []
  })
  return touchedTests(tests, file, save(lines.join('\n')), edits).map(({ name }) => name)
}

const A_AND_B = [' def test_a():', '     fire()', ' ', ' def test_b():', '     cool()']

// prettier-ignore
const CASES = [
  ['an added line', 'a.py', A_AND_B.toSpliced(2, 0, '+    wait()'), ['test_a']],
  ['a removed last line', 'a.py', A_AND_B.toSpliced(2, 0, '-    wait()'), ['test_a']],
  ['a removed test', 'a.py', A_AND_B.toSpliced(3, 0, '-def test_gone():', '-    wait()', '-'), []],
  ['an added comment', 'a.py', A_AND_B.toSpliced(2, 0, '+    # Hot.'), []],
  ['an added decorator', 'a.py', A_AND_B.toSpliced(3, 0, '+@mark.parametrize("heat", [', '+    900,', '+])'), ['test_b']],
  ['a removed skip', 'a.py', A_AND_B.toSpliced(3, 0, '-@mark.skip'), ['test_b']],
  ['an edit after a string that looks like code', 'a.py', A_AND_B.toSpliced(2, 0, '     run("""', ' import os (', ' """)', '+    wait()'), ['test_a']],
  ['an edited helper', 'a.py', [' def cool():', '+    wait()', ' ', ...A_AND_B], ['test_b']],
  ['an edited method', 'a.py', [' class TestKiln:', '     def test_a(self):', '         fire()', '     def test_b(self):', '+        cool()'], ['test_b']],
  ['a brace on its own line', 'a.cc', [' TEST(Kiln, A)', ' {', '+fire();', ' }', ' TEST(Kiln, B) {}'], ['Kiln.A']],
  ['an edited fixture', 'a.cc', [' struct Kiln : Test {', '+  int heat;', ' };', ' TEST_F(Kiln, A) {}', ' TEST(Door, B) {}'], ['Kiln.A']],
  ['new parameters', 'a.cc', [' TEST_P(Kiln, A) {}', ' TEST(Door, B) {}', '+INSTANTIATE_TEST_SUITE_P(All, Kiln, Range(0, 9));'], ['Kiln.A']],
  ['an edited table', 'a_test.go', [' var cases = []int{', '+\t900,', ' }', ' func TestA(t *testing.T) { fire(cases) }', ' func TestB(t *testing.T) {}'], ['TestA']],
  ['an edit within a group', 'a.test.js', [" describe('kiln', () => {", "   test('a', () => {", '+    fire()', '   })', "   test('b', () => {})", ' })'], ['a']],
  ['an edited hook of a group', 'a.test.js', [" describe('kiln', () => {", '   beforeEach(() => {', '+    fire()', '   })', "   test('a', () => {})", ' })', " test('b', () => {})"], ['a']],
  ['a removed first test of a group', 'a.test.js', [" describe('kiln', () => {", "-  test('gone', () => {})", "   test('a', () => {})", ' })'], []],
  ['an added group within a group', 'a.test.js', [" describe('kiln', () => {", "   test('a', () => {})", "+  describe('hot', () => {", "+    test('b', () => {})", '+  })', ' })'], ['b']],
  ['an added import', 'a.py', ['+import os', ...A_AND_B], []],
  ['an edited set-up of a class', 'a.py', [' class TestKiln:', '     def setup_method(self):', '+        fire()', '     def test_a(self):', '         pass', ' def test_b():', '     pass'], ['test_a']]
]

describe.each([
  ['as it is', text => text],
  ['with a BOM and CRLF', text => `\uFEFF${text.replaceAll('\n', '\r\n')}`]
])('in a file %s', (_, save) => {
  test.each(CASES)('%s', (_, file, diff, expected) => {
    expect(touchedIn(file, diff, save)).toEqual(expected)
  })
})
