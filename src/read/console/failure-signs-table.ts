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
  { pattern: /would (?:be )?reformat|would have reformatted|not (?:properly |correctly )?formatted|incorrectly (?:sorted|formatted)|should be clang-formatted|code style issues|format violations|files were modified|needs? formatting/i, example: 'would reformat shop/label.py' },
  { pattern: /^(?:diff (?:--git|-\w+) |Diff in |@@ -\d|(?:Binary files|Files) .{1,600} differ$|Only in \S+: )|^\S{1,300} \S{1,300} differ: |^cmp: EOF |^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$|^(?: [MD]|\?\?) \S+$|^\tmodified: /, example: 'diff --git a/api.json b/api.json' },
  { pattern: /^\w[\w./-]*\.(?:go|[cm]?[jt]sx?|tf)$/, example: 'shop/label.go' },
  { pattern: /^[A-Z]{1,4}\d{3,4} (?:\[\*\] )?[A-Z`]/, vague: true, example: 'F401 [*] `re` imported but unused' },
  { pattern: /\bSC\d{4}\b|\b[1-9]\d* (?:problems?|offenses?|issues?|violations?)\b|^# npm audit report|^[1-9]\d* \w+ severity vulnerab|known vulnerabilit(?:y|ies) in |too many warnings|>> Issue: | ==> \w/, example: '^-^ SC2034 (warning): dir appears unused.' },
  { pattern: /does not (?:meet|match)|not (?:reached|met)|over (?:the )?(?:\S+ ){0,2}(?:budget|limit)|too (?:large|big|slow)|(?:below|less than|under) (?:the )?(?:minimum|threshold|required|limit)|exceed(?:s|ed)\b|mismatch|out of date|not up.to.date|out of sync/i, example: 'Coverage for lines (57%) does not meet the threshold (90%)' }
]

/** Only a line with one of these is looked at, which spares most lines the slower patterns. Keep it a flat list. */
export const SIGN_HINT =
  /err|fail|fatal|panic|abort|traceback|exception|not |sanitizer|[✖✗✘✕×❌]|fault|dumped|illegal|killed|terminate|timed out|lost: |race|no such|denied|unable|\.\w{1,8}[:(]\d|format|incorrectly|modified|diff|\.go$|\.[cm]?[jt]sx?$|\.tf$|^[a-z]{1,4}\d{3}|^cmp: |^\d[\d,]*[acd]\d|^ [md] |^\?\? |^[>$] |missing|invalid|unexpected|forbidden|broken|dead link| column |vulnerab|npm audit|over |too large|too big|too slow|: \*\*\* |@@ -|only in|sc\d{4}|problem|offense|issue|violation|too many| ==> |below|less than|under |exceed|mismatch|out of /i

/** Words that say there was no failure, and lines that only announce, echo a command or warn. */
const ZERO_COUNTS = /\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w*)|\b(?:errors?|fail\w*) ?[:=] *0\b/gi
const HARMLESS =
  /^\s*(?:\+{1,4} |##\[(?:warning|notice|debug|group|command)|\[command\]|npm (?:warn|notice)|\W{0,3}warn(?:ing)?\b(?!.*code style)|-- (?:Performing|Looking|Check|Could NOT)|(?:Downloading|Downloaded|Compiling|Collecting|Requirement already|In file included) |from \S+:\d+[,:]$|(?:✓|✔|ok|PASS) |(?:\d+ +| )\|(?: |$)|= (?:note|help): |warnings\.warn\(|\[[\d/ %]+\] (?:Building|Linking|Built|Generating) )|: warning\b(?!.*clang-format)|: In (?:\w+ ){0,3}(?:function|constructor|destructor|instantiation of) |\(0 errors, |\wWarning: /i

/** An ordinary log line, or a notice that something will be tried again. */
const ROUTINE = /^[\d\s:.,TZ[\]-]{0,40}(?:INFO|DEBUG|TRACE)\b(?!.*(?:FAIL|ERROR|error:))|\b[Rr]etrying\b|\bwill retry\b/

/** `vague` is a line that only has a word for trouble, as a program may also print when all is well. */
export function signIn(line: string): 'clear' | 'vague' | undefined {
  if (HARMLESS.test(line)) return undefined
  const rest = line.replace(ZERO_COUNTS, '')
  const rows = SIGNS.filter(({ pattern }) => pattern.test(rest))
  if (rows.some(({ vague }) => !vague)) return 'clear'
  return rows.length > 0 && !ROUTINE.test(line) ? 'vague' : undefined
}
