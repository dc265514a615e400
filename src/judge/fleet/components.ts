import { memoize } from '../../model/collections.ts'
import type { Execution } from '../../model/execution.ts'
import { familyOf } from '../../text/names.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { isWrapperIn } from '../facts/log-or-report.ts'

/** Words in a job's name that say how, where or how much it tests, and not what. */
const NOT_A_COMPONENT = new Set(
  `test tests testing check checks ci run build job jobs suite shard part of on and with the
   linux ubuntu windows macos wsl gpu gpus cpu multi single arch docker
   debug release relwithdebinfo asan tsan ubsan msan coverage static shared gcc clang msvc python
   quick smoke standard comprehensive full extended nightly weekly slow fast unit integration functional regression`.split(
    /\s+/
  )
)
/** Two jobs that share this part of their tests, or more, test the same code. */
const SHARED_TESTS = 0.2

/** A version, a GPU model or a runner pool starts at the first part of a word that has a digit. */
function wordsOf(text: string): string[] {
  return text
    .toLowerCase()
    .split(/[^\w.-]+/)
    .flatMap(token => {
      const parts = token.split(/[_.-]/)
      const end = parts.findIndex(part => /\d/.test(part))
      return end < 0 ? parts : parts.slice(0, end)
    })
    .filter(word => word.length > 1 && !NOT_A_COMPONENT.has(word))
}

/** What a job's name says that it tests. The name of a calling workflow comes first and says less. */
const componentWordsOf = memoize(({ job }: Execution): string[] => {
  const parts = job.split(' / ').map(wordsOf)
  const groups = parts.map(words =>
    words.flatMap(word => PROFILES.flatMap(profile => profile.libraryGroupOf(word) ?? []))
  )
  return groups.findLast(({ length }) => length > 0) ?? parts.flat()
})

const familiesOf = memoize((execution: Execution): Set<string> => {
  const isWrapper = isWrapperIn(execution)
  return new Set(execution.testAttempts.filter(attempt => !isWrapper(attempt)).map(({ key }) => familyOf(key)))
})

function shareTests(a: Execution, b: Execution): boolean {
  const [ofA, ofB] = [familiesOf(a), familiesOf(b)]
  const shared = [...ofA].filter(family => ofB.has(family)).length
  return shared > 0 && shared >= Math.min(ofA.size, ofB.size) * SHARED_TESTS
}

/** Whether two jobs are known to test different code, both by their names and by their tests. */
export function areUnrelated(a: Execution, b: Execution): boolean {
  const [wordsOfA, wordsOfB] = [componentWordsOf(a), componentWordsOf(b)]
  if (a.lane === b.lane || wordsOfA.length === 0 || wordsOfB.length === 0) return false
  const shareWord = wordsOfA.some(word => wordsOfB.some(other => word.includes(other) || other.includes(word)))
  return !shareWord && !shareTests(a, b)
}

/** One execution for each component among the given ones. */
export function distinctComponents(executions: Execution[]): Execution[] {
  const found: Execution[] = []
  for (const execution of executions) if (found.every(other => areUnrelated(execution, other))) found.push(execution)
  return found
}
