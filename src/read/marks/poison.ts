import type { TestAttempt } from '../../model/tests.ts'
import type { Part } from './parts.ts'

/** After some errors of a GPU, every later call in the process fails, so its later results say nothing. */

/** The errors that the CUDA runtime documents as sticky, by number, name and text. HIP has the same ones. */
const STICKY_ERRORS: [code: number, name: string, text: string][] = [
  [214, 'ECC_?(?:Un|Not)correctable', 'uncorrectable ECC error'],
  [220, 'Nvlink_?Uncorrectable', 'uncorrectable NVLink error'],
  [226, 'Contained', 'Invalid access of peer GPU memory'],
  [700, 'Illegal_?Address', 'an illegal memory access was encountered'],
  [702, 'Launch_?Timeout', 'the launch timed out and was terminated'],
  [710, 'Assert', 'device-side assert triggered'],
  [714, 'Hardware_?Stack_?Error', 'hardware stack error'],
  [715, 'Illegal_?Instruction', 'an illegal instruction was encountered'],
  // A sanitizer uses the same words for memory of the host.
  [716, 'Misaligned_?Address', String.raw`misaligned address(?! 0x)`],
  [717, 'Invalid_?Address_?Space', 'operation not supported on global/shared address space'],
  [718, 'Invalid_?Pc', 'invalid program counter'],
  [719, 'Launch_?Fail(?:ure|ed)', 'unspecified launch failure'],
  [721, 'Tensor_?Memory_?Leak', 'tensor memory not completely freed']
]

const column = (index: number): string => STICKY_ERRORS.map(row => row[index]).join('|')

const NAMED = new RegExp(String.raw`\b(?:cuda|hip)_?Error_?(?:${column(1)})\b|${column(2)}`, 'i')
/** A check against the code for success may print only the number. */
const NUMBERED = new RegExp(String.raw`(?:Which is: |\bcode[ =]|\berror:? )(?:${column(0)})\b`, 'i')
const GPU_CALL = /\b(?:cuda|hip)(?:Success|Error)|\bCUDA_SUCCESS|\b(?:CUDA|HIP) error/

export function hasStickyGpuError({ failure }: TestAttempt): boolean {
  if (failure?.kind !== 'failure') return false
  const text = [failure.message, failure.context, failure.excerpt].join('\n')
  return NAMED.test(text) || (NUMBERED.test(text) && GPU_CALL.test(text))
}

/** The part that ran poisoned tests again, and those that finished it after a hang or a crash. */
function withResumptions(first: Part, later: Part[]): Part[] {
  const chain = [first]
  for (const part of later) {
    const { kind, id } = part.opening ?? {}
    if (kind === 'resuming' && chain.at(-1)?.reports.some(report => report.id === id)) chain.push(part)
  }
  return chain
}

/**
 * The results that a new process has replaced. The mark alone replaces none: the log must show the error that stuck,
 * and a new result of each test. The test that met the error first keeps its failure.
 */
export function poisonedResults(parts: Part[]): Set<TestAttempt> {
  const [culprits, replaced] = [new Set<TestAttempt>(), new Set<TestAttempt>()]
  for (const [index, part] of parts.entries()) {
    if (part.opening?.kind !== 'poisoned') continue
    const { tool, entry, test } = part.opening
    const resultsOf = ({ output }: Part): TestAttempt[] =>
      output.testAttempts.filter(({ session }) => session.harness === tool && session.entry === entry)
    const culprit = parts
      .slice(0, index)
      .flatMap(resultsOf)
      .find(
        attempt =>
          attempt.name === test && hasStickyGpuError(attempt) && !replaced.has(attempt) && !culprits.has(attempt)
      )
    if (!culprit) continue
    const newResults = withResumptions(part, parts.slice(index + 1)).flatMap(resultsOf)
    // A skip replaces nothing: a script may have cleaned up what the test needs.
    const ranAgain = new Set(newResults.flatMap(({ key, status }) => (status === 'skipped' ? [] : key)))
    for (const attempt of parts.slice(0, index).flatMap(resultsOf)) {
      const { session, status, key } = attempt
      if (session !== culprit.session || status === 'passed' || key === culprit.key || !ranAgain.has(key)) continue
      replaced.add(attempt)
      if (status === 'skipped') session.skipped--
    }
    culprits.add(culprit)
  }
  return replaced
}
