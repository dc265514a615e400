import type { Failure } from '../../model/tests.ts'
import { causeScore, ERROR_SCORE, isErrorAbovePlace } from '../console/cause.ts'
import { describe } from '../console/describe.ts'
import { gather } from '../console/gather.ts'
import { withoutLabel } from '../console/labels.ts'

const SOURCE = String.raw`\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|def|td|cu|cuh|hip|cl|m|mm|s|f|f90|java|kt|swift|cs|ts|tsx)`

interface BuildErrorRow {
  pattern: RegExp
  /** How many of the lines after it belong to the error. */
  continues?: number
  example: string
}

export const BUILD_ERRORS: readonly BuildErrorRow[] = [
  {
    pattern: new RegExp(String.raw`^ {0,8}\S.{0,400}${SOURCE}(?::\d+(?::\d+)?|\(\d+,\d+\)): (?:fatal )?error: `, 'i'),
    example: "/src/conv.cpp:41:9: error: use of undeclared identifier 'stride'"
  },
  {
    pattern: /: (?:fatal )?error (?:C|CS|TS|LNK)\d{4}: /,
    example: "C:\\src\\conv.cpp(41): error C2065: 'stride': undeclared identifier"
  },
  {
    pattern:
      /^(?:\S{0,200}\/)?(?:ld|ld\.\w+|lld|lld-link|mold|ld64\.lld)(?:\.exe)?: (?:error: |cannot find )|: (?:undefined reference to|multiple definition of) |^Undefined symbols for arch/,
    example: 'ld.lld: error: undefined symbol: miopen::Handle::Finish()'
  },
  {
    pattern:
      /^(?:\S{0,200}\/)?(?:clang|clang\+\+|gcc|g\+\+|c\+\+|cc|cc1plus|nvcc|hipcc)(?:-\d+)?(?:\.exe)?: (?:fatal )?error: (?!linker command)/,
    example: "clang++: error: unknown argument: '-fno-such'"
  },
  {
    pattern: /^ {0,8}CMake Error(?: at | in |: )/,
    continues: 12,
    example: 'CMake Error at CMakeLists.txt:12 (find_package):'
  },
  {
    pattern: /^ninja: error: |^g?make(?:\[\d+\])?: \*\*\* No rule to make target/,
    example: "ninja: error: 'conv.cpp', needed by 'conv.o', missing and no known rule to make it"
  },
  { pattern: /^error\[E\d{4}\]: /, continues: 1, example: 'error[E0425]: cannot find value `stride` in this scope' },
  {
    pattern: /^\[ERROR\] \S{1,400}\.(?:java|kt):\[\d+,\d+\] /,
    example: '[ERROR] /src/post/Sorter.java:[12,8] cannot find symbol'
  },
  { pattern: /^e: \S{1,400}\.kts?:/, example: "e: file:///src/Cart.kt:143:33 Unresolved reference 'notIn'." }
]

const BUILD_HINT = /rror|ERROR\]|ndefined |multiple def|cannot find|No rule|\.kts?:/
const SHOWN_LINES = 14

/** The compiler, linker and CMake errors of one step, in the order in which they were printed. */
export class BuildErrors {
  private readonly lines: string[] = []
  private firstLength = 0
  /** How many more indented lines belong to the last error. */
  private following = 0
  /** The last line, if the next may show it to be a compiler's error. */
  private previous = ''

  get wantsNextLine(): boolean {
    return this.following > 0 || this.previous !== ''
  }

  read(line: string): void {
    if (!(this.wantsNextLine || BUILD_HINT.test(line))) return
    const text = withoutLabel(line)
    if (isErrorAbovePlace(this.previous, text)) this.add(this.previous, 1)
    this.previous = text.startsWith('error: ') ? text : ''
    if (this.following > 0 && /^(?:\s|$|CUSTOMBUILD ?: )/.test(text)) {
      if (this.firstLength === this.lines.length) this.firstLength += Number(text !== '')
      if (text !== '') gather(this.lines, text)
      this.following -= Number(text !== '')
      return
    }
    const row = BUILD_ERRORS.find(({ pattern }) => pattern.test(text))
    if (row) this.add(text, row.continues ?? 0)
    else this.following = 0
  }

  private add(text: string, continues: number): void {
    this.following = continues
    gather(this.lines, text)
    this.firstLength ||= 1
  }

  /** Each error's first line, with the line under it. */
  get openings(): string[] {
    const { lines } = this
    const opensError = (line: string): boolean =>
      line.startsWith('error: ') || BUILD_ERRORS.some(({ pattern }) => pattern.test(line))
    return lines.flatMap((line, at) => (opensError(line) ? [`${line}\n${lines[at + 1] ?? ''}`] : []))
  }

  get first(): string[] {
    return this.lines.slice(0, this.firstLength)
  }

  /**
   * `stepError` is the step's likeliest error. If it is not a build error it is shown too, since the step may have gone
   * on after the build errors.
   */
  describe(stepError?: Failure): Failure | undefined {
    const { lines, first } = this
    if (lines.length === 0) return undefined
    const cause = /^\s*CMake Error (?:at|in) /.test(first[0] ?? '') ? first[1] : undefined
    const [likeliest = ''] = stepError?.message.split('\n') ?? []
    const isOther = causeScore(likeliest) >= ERROR_SCORE && !lines.some(line => line.includes(likeliest.slice(0, 80)))
    const shown = [...lines.slice(0, SHOWN_LINES), ...(isOther ? ['…', likeliest] : [])]
    return { ...describe('failure', lines, { cause, shown }), location: describe('failure', first).location }
  }
}
