import { anyOf } from '../../text/any-of.ts'

interface SignRow {
  pattern: RegExp
  /** Programs also print such lines when all is well. */
  vague?: boolean
  example: string
}

/** What a program prints when it fails. Some never use the word. A test walks the table. */
// prettier-ignore
export const SIGNS: readonly SignRow[] = [
  { pattern: /(?<![\w./\\=-])(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|abort(?:ed)?|traceback)(?![\w/\\-]|\.\w)/i, vague: true, example: '(ERROR) Failed minimum line coverage' },
  { pattern: /\w(?:Error|Exception):|^\S.*\w(?:Error|Exception)$|^Exception in /, vague: true, example: "KeyError: 'stride'" },
  { pattern: /npm ERR!|^not ok |Sanitizer:|^\s*[✖✗✘✕×❌]|^g?make(?:\[\d+\])?: \*\*\* |^FAIL(?:ED)?\b|\berror(?: TS\d+|\[E\d+\]):|^\s*\d+:\d+ +error /, example: '  3:1  error  Unexpected debugger statement' },
  { pattern: /timed out|no such file|permission denied|\b(?:cannot|could not|unable to) |^\W{0,3}(?:missing|invalid|unexpected|forbidden) |\b(?:broken|dead) links?\b/i, vague: true, example: 'Missing license header in src/cart.c' },
  { pattern: /segmentation fault|core dumped|illegal instruction|\bkilled\b|terminate called|definitely lost: [1-9]|data race/i, example: './check.sh: line 4: 91 Segmentation fault ./tool' },
  { pattern: /command not found|: not found$|is not recognized as|: line \d+ column \d+/i, example: './check.sh: line 2: mypy: command not found' },
  { pattern: /^\s{0,8}[^\s:]+\.\w{1,8}(?::\d+|\(\d+,\d+\))(?::\d+)?(?::? (?! *(?:note|warning|remark|info|\w+Warning|required from|in )\b)|$)(?<!Warning: )/i, example: "shop/label.py:12:1: F401 'os' imported but unused" },
  { pattern: anyOf({ flags: 'i' }, [
    [/would (?:be )?reformat|would have reformatted/, 'would reformat shop/label.py'],
    [/not (?:properly |correctly )?formatted/, 'cart.c is not properly formatted'],
    [/incorrectly (?:sorted|formatted)/, 'Imports are incorrectly sorted'],
    [/should be clang-formatted/, 'code should be clang-formatted'],
    [/code style issues|format violations/, 'Code style issues found in 2 files.'],
    [/files were modified/, '- files were modified by this hook'],
    [/needs? formatting/, 'cart.tf needs formatting']
  ]), example: 'would reformat shop/label.py' },
  { pattern: anyOf([
    [/^(?:diff (?:--git|-\w+) |Diff in |@@ -\d|(?:Binary files|Files) .{1,600} differ$|Only in \S+: )/, '@@ -1,3 +1,4 @@'],
    [/^\S{1,300} \S{1,300} differ: /, 'api.json new.json differ: byte 9, line 2'],
    [/^cmp: EOF /, 'cmp: EOF on api.json'],
    [/^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$/, '3,4c3'],
    [/^(?: [MD]|\?\?) \S+$/, ' M api.json'],
    [/^\tmodified: /, '\tmodified:   api.json']
  ]), example: 'diff --git a/api.json b/api.json' },
  { pattern: /^\w[\w./-]*\.(?:go|[cm]?[jt]sx?|tf)$/, example: 'shop/label.go' },
  { pattern: /^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]/, vague: true, example: 'F401 [*] `re` imported but unused' },
  { pattern: /\bSC\d{4}\b|\b[1-9]\d* (?:problems?|offenses?|issues?|violations?)\b|^# npm audit report|^[1-9]\d* \w+ severity vulnerab|known vulnerabilit(?:y|ies) in |too many warnings|>> Issue: | ==> \w/, example: '^-^ SC2034 (warning): dir appears unused.' },
  { pattern: anyOf({ flags: 'i' }, [
    [/does not (?:meet|match)|not (?:reached|met)/, 'Coverage (57%) does not meet the threshold'],
    [/over (?:the )?(?:\S+ ){0,2}(?:budget|limit)/, 'main.js is over the size budget'],
    [/too (?:large|big|slow)/, 'the bundle is too large'],
    [/(?:below|less than|under) (?:the )?(?:minimum|threshold|required|limit)/, 'coverage is below the minimum'],
    [/exceed(?:s|ed)\b/, 'size limit exceeded'],
    [/mismatch/, 'checksum mismatch'],
    [/out of date|not up.to.date|out of sync/, 'the lock file is out of date']
  ]), example: 'Coverage for lines (57%) does not meet the threshold (90%)' }
]

/**
 * A quick first test: a line must match this before the slower `SIGNS` are tried. Plain words stand together and in no
 * group, since V8 then searches for them twice as fast.
 */
export const SIGN_HINT = anyOf({ flags: 'i' }, [
  [/err|fail|fatal|panic|abort/, 'error'],
  [/traceback|exception/, 'Traceback (most recent call last):'],
  [/not /, 'not ok 3'],
  [/fault|dumped|illegal|killed|terminate/, 'Segmentation fault'],
  [/timed out/, 'timed out'],
  [/lost: |race|no such/, 'definitely lost: 8 bytes'],
  [/denied|unable/, 'Permission denied'],
  [/format|incorrectly|modified|diff/, 'would reformat'],
  [/missing|invalid|unexpected|forbidden/, 'Missing license header'],
  [/broken|dead link/, '3 broken links'],
  [/ column /, 'line 3 column 9'],
  [/vulnerab|npm audit/, '2 high severity vulnerabilities'],
  [/over |too large|too big|too slow/, 'over budget'],
  [/@@ -|only in/, '@@ -1,3 +1,4 @@'],
  [/problem|offense|issue|violation|too many/, '3 problems'],
  [/ ==> /, 'teh ==> the'],
  [/below|less than|under |exceed/, 'below the minimum'],
  [/mismatch|out of /, 'checksum mismatch'],
  [/sanitizer/, 'AddressSanitizer: SEGV'],
  [/[✖✗✘✕×❌]/, '✖ 3 problems'],
  [/\.\w{1,8}[:(]\d/, 'cart.py:12'],
  [/\.go$|\.[cm]?[jt]sx?$|\.tf$/, 'shop/label.go'],
  [/: \*\*\* /, 'make: *** [all]'],
  [/sc\d{4}/, 'SC2034'],
  anyOf({ before: /^/ }, [
    [/[a-z]{1,4}\d{3}/, 'F401'],
    [/cmp: |\d[\d,]*[acd]\d/, 'cmp: EOF on api.json'],
    [/ [md] |\?\? /, ' M api.json'],
    [/[>$] /, '> eslint .']
  ])
])

/** Counts that say there was no failure, such as `0 errors`. */
const ZERO_COUNTS = /\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w*)|\b(?:errors?|fail\w*) ?[:=] *0\b/gi
/** Lines that only announce work, echo a command or warn. */
// prettier-ignore
const HARMLESS = anyOf({ flags: 'i' }, [
  anyOf({ before: /^\s*/ }, [
    [/\+{1,4} /, '+ grep error build.log'],
    [/##\[(?:warning|notice|debug|group|command)|\[command\]/, '##[warning]The cache failed'],
    [/npm (?:warn|notice)/, 'npm warn deprecated errno@0.1.0'],
    [/\W{0,3}warn(?:ing)?\b(?!.*code style)/, 'WARNING: the cache failed'],
    [/-- (?:Performing|Looking|Check|Could NOT)/, '-- Performing Test HAS_FLAG - Failed'],
    [/(?:Downloading|Downloaded|Compiling|Collecting|Requirement already|In file included) /, '   Compiling thiserror v1.0.69'],
    [/from \S+:\d+[,:]$/, '                 from src/error.h:4,'],
    [/(?:✓|✔|ok|PASS) /, '✓ reports an error'],
    [/(?:\d+ +| )\|(?: |$)/, '   14 |     return Err(error);'],
    [/= (?:note|help): /, '  = note: this error is ignored'],
    [/warnings\.warn\(/, '  warnings.warn(error)'],
    [/\[[\d/ %]+\] (?:Building|Linking|Built|Generating) /, '[ 12%] Building C object error.c.o']
  ]),
  [/: warning\b(?!.*clang-format)/, "kiln.c:4:9: warning: unused variable 'error'"],
  [/: In (?:\w+ ){0,3}(?:function|constructor|destructor|instantiation of) /, "kiln.c: In function 'fail':"],
  [/\(0 errors, /, '✖ 2 problems (0 errors, 2 warnings)'],
  [/\wWarning: /, 'cart.py:3: DeprecationWarning: invalid escape sequence']
])

/** An ordinary log line, or a notice that something will be tried again. */
const ROUTINE = /^[\d\s:.,TZ[\]-]{0,40}(?:INFO|DEBUG|TRACE)\b(?!.*(?:FAIL|ERROR|error:))|\b[Rr]etrying\b|\bwill retry\b/

/**
 * Whether a line shows a failure. It is `vague` if it only has a word such as "error", which passing programs print
 * too.
 */
export function signIn(line: string): 'clear' | 'vague' | undefined {
  if (HARMLESS.test(line)) return undefined
  const rest = line.replace(ZERO_COUNTS, '')
  const rows = SIGNS.filter(({ pattern }) => pattern.test(rest))
  if (rows.some(({ vague }) => !vague)) return 'clear'
  return rows.length > 0 && !ROUTINE.test(line) ? 'vague' : undefined
}
