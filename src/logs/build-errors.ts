import type { Failure } from '../model/tests.ts'
import { describe } from '../output/describe.ts'

const SOURCE = String.raw`\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|def|td|cu|cuh|hip|cl|m|mm|s|f|f90|java|kt|swift|cs|ts|tsx)`

interface BuildErrorRow {
  pattern: RegExp
  /** How many of the lines after it belong to the error. */
  continues?: number
  example: string
}

export const BUILD_ERRORS: readonly BuildErrorRow[] = [
  {
    pattern: new RegExp(String.raw`^\S.{0,400}${SOURCE}(?::\d+(?::\d+)?|\(\d+,\d+\)): (?:fatal )?error: `, 'i'),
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
    pattern: /^CMake Error(?: at | in |: )/,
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
  }
]

const HINT = /rror|ERROR\]|ndefined |multiple def|cannot find|No rule/
const MOST_LINES = 60

/** The compiler, linker and CMake errors of one step, in the order in which they were printed. */
export class BuildErrors {
  private readonly lines: string[] = []
  private firstLength = 0
  private following = 0

  read(text: string): void {
    if (this.lines.length >= MOST_LINES) return
    if (this.following > 0 && /^(?:\s|$)/.test(text)) {
      if (this.firstLength === this.lines.length) this.firstLength += Number(text !== '')
      if (text !== '') this.lines.push(text)
      this.following -= Number(text !== '')
      return
    }
    const row = HINT.test(text) ? BUILD_ERRORS.find(({ pattern }) => pattern.test(text)) : undefined
    this.following = row?.continues ?? 0
    if (!row) return
    this.lines.push(text)
    this.firstLength ||= 1
  }

  get first(): string[] {
    return this.lines.slice(0, this.firstLength)
  }

  describe(): Failure | undefined {
    if (this.lines.length === 0) return undefined
    return { ...describe('failure', this.lines), location: describe('failure', this.first).location }
  }
}
