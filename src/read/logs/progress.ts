import type { LinesPattern } from '../console/shortcut.ts'

interface ProgressRow {
  /** It must match the whole line, and no line with an error glued to it. */
  pattern: RegExp
  example: string
}

/** What build tools and package managers print for each file. Such a line is never an error, whatever the file's name. */
// prettier-ignore
export const PROGRESS: readonly ProgressRow[] = [
  { pattern: /\[ {0,2}\d+(?:\/\d+|%)\] (?:Building \w+ object|Linking \w+ (?:executable|\w+ library|shared module)|Built target|Compiling [\w+]+ object) [!-~]+/, example: '[12/90] Building CXX object src/CMakeFiles/kiln.dir/error.cpp.o' },
  // A compiler's command line. An error that is glued to it would bring a colon.
  { pattern: /(?:libtool: \w+: {1,2}|\[\d+\/\d+\] |cd [!-9;-~]{1,400} && )?(?:\/[\w./-]{0,200}\/)?(?:g?cc|[gc]\+\+|clang(?:\+\+)?) {1,4}-[ -9;-~]{0,3000}[!-9;-~]/, example: '/usr/bin/c++ -Werror=format-security -c error.cpp' },
  { pattern: /-- (?:Installing|Up-to-date): [!-~]+/, example: '-- Installing: /opt/kiln/include/error.h' },
  { pattern: / {2,4}(?:Compiling|Checking|Downloaded) [\w-]+ v[\w.+-]+/, example: '   Compiling thiserror v1.0.69' },
  { pattern: /go: downloading [!-~]{1,1000} v[\w.+-]+/, example: 'go: downloading github.com/pkg/errors v0.9.1' },
  { pattern: /(?:\[INFO\] )?Download(?:ing|ed) from [\w.-]+: http[!-~]{1,1000}(?: \([\w. /]+\))?/, example: 'Downloading from central: https://example.com/error_prone-2.1.pom' }
]

/** A build wrapper may put its label before each. */
const LINE = `(?:\\[[A-Za-z][\\w -]{0,40}\\] )?(?:${PROGRESS.map(({ pattern }) => pattern.source).join('|')})`

export const PROGRESS_LINE = new RegExp(`^${LINE}$`)
export const progressLines: LinesPattern = start => `(?:${start}${LINE}\\n){1,1000}`
