import type { FailureSign, OtherOutput } from '../model/logged-step.ts'
import { LIMITS } from '../model/limits.ts'
import { maskNoise } from '../model/masking.ts'
import { clip } from '../model/phrases.ts'
import { redact } from '../model/secrets.ts'
import { detach } from './lines.ts'
import { findLocation } from './locations.ts'

interface SignRow {
  pattern: RegExp
  example: string
}

/** What a program prints when it fails. Some never use the word. A test walks the table. */
// prettier-ignore
export const SIGNS: readonly SignRow[] = [
  { pattern: /(?<![\w./\\=-])(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|abort(?:ed)?|traceback)(?![\w/\\-]|\.\w)/i, example: '(ERROR) Failed minimum line coverage' },
  { pattern: /\w(?:Error|Exception)(?::|$)|^Exception in |npm ERR!|^not ok |Sanitizer:|^\s*[✖✗✘✕×❌]/, example: "KeyError: 'stride'" },
  { pattern: /segmentation fault|core dumped|illegal instruction|\bkilled\b|terminate called|timed out|definitely lost: [1-9]|data race/i, example: './check.sh: line 4: 91 Segmentation fault ./tool' },
  { pattern: /command not found|: not found$|no such file|permission denied|is not recognized as|\b(?:cannot|could not|unable to) /i, example: './check.sh: line 2: mypy: command not found' },
  { pattern: /^\s{0,8}[^\s:]{1,300}\.\w{1,8}(?::\d+|\(\d+,\d+\))(?::\d+)?(?::? (?! *(?:note|warning|remark|info|\w+Warning|required from|in )\b)|$)(?<!Warning: )/i, example: "shop/label.py:12:1: F401 'os' imported but unused" },
  { pattern: /would (?:be )?reformat|would have reformatted|not (?:properly |correctly )?formatted|incorrectly (?:sorted|formatted)|should be clang-formatted|code style issues|format violations|files were modified|needs? formatting/i, example: 'would reformat shop/label.py' },
  { pattern: /^(?:diff (?:--git|-\w+) |Diff in |@@ -\d|(?:Binary files|Files) .{1,600} differ$|Only in \S+: )|^\S{1,300} \S{1,300} differ: |^[\w./-]{1,300}\.go$/, example: 'diff --git a/api.json b/api.json' },
  { pattern: /\bSC\d{4}\b|\b[1-9]\d* (?:problems?|offenses?|issues?|violations?)\b|too many warnings|>> Issue: | ==> \w/, example: '^-^ SC2034 (warning): dir appears unused.' },
  { pattern: /does not (?:meet|match)|not reached|(?:below|less than|under) (?:the )?(?:minimum|threshold|required|limit)|exceed(?:s|ed)\b|mismatch|out of date|not up.to.date|out of sync/i, example: 'Coverage for lines (57%) does not meet the threshold (90%)' }
]

/** Only a line with one of these is looked at, which spares most lines the slower patterns. Keep it a flat list. */
export const SIGN_HINT =
  /err|fail|fatal|panic|abort|traceback|exception|not |sanitizer|[✖✗✘✕×❌]|fault|dumped|illegal|killed|terminate|timed out|lost: |race|no such|denied|unable|\.\w{1,8}[:(]\d|format|incorrectly|modified|diff|\.go$|@@ -|only in|sc\d{4}|problem|offense|issue|violation|too many| ==> |below|less than|under |exceed|mismatch|out of /i

/** Words that say there was no failure, and lines that only announce, echo a command or warn. */
const ZERO_COUNTS = /\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w*)|\b(?:errors?|fail\w*) ?[:=] *0\b/gi
const HARMLESS =
  /^\s*(?:\+{1,4} |##\[(?:warning|notice|debug|group|command)|\[command\]|npm (?:warn|notice)|\W{0,3}warn(?:ing)?\b(?!.*code style)|-- (?:Performing|Looking|Check|Could NOT)|(?:Downloading|Downloaded|Compiling|Collecting|Requirement already|In file included) |from \S+:\d+[,:]$|(?:✓|✔|ok|PASS) )|: warning\b(?!.*clang-format)|\(0 errors, |\wWarning: /i

/** What wrappers and summaries print because something else has failed. */
const ECHO =
  /^g?make(?:\[\d+\])?: |^ninja: build stopped|^FAILED: \S+(?: \S+)*$|^npm (?:ERR!|error)|ELIFECYCLE|^Errors while running |exit(?:ed with)?(?: non-zero)? (?:code|status)|non-zero (?:exit|code)|CalledProcessError|^Traceback |^\s+raise |^\[ERROR\] *$|BUILD FAIL|^FAILURE: Build|(?<![\w./])tests?:? (?:\S+ ){0,3}fail|\bfail\w* (?:\w+ )?tests?(?![\w./])|\b\d+ (?:failed|failing)\b|To reproduce this failure|^FAIL(?:ED)?$/i
const FAULT_COUNT =
  /\b(\d{1,9}) (?:error|problem|offense|issue|violation|fail)|\b(?:failures|errors)[=:] ?([1-9]\d{0,8})/i
const THRESHOLD = /coverage|minimum|maximum|threshold|limit|budget/i

/** After one of these, the rest of a step's output is reporting. */
const REPORTING = /upload|cover|report|publish|artifact|clean|summary|results?\b/i
/** A test tool's or a wrapper's own last words. */
const CLOSING_WORDS =
  /\bpass|build success|\b(?:done|ok|finished|completed?|time|duration|elapsed|took|leaving|seed|ran|tests?|warn\w*)\b|^\W*(?:\[\w+\]\W*)?$|^##\[/i
const LINES_AFTER_TESTS = 8

const isSign = (line: string): boolean => {
  if (HARMLESS.test(line)) return false
  const rest = line.replace(ZERO_COUNTS, '')
  return SIGNS.some(({ pattern }) => pattern.test(rest))
}

/** Equal for lines that differ only in their values. Digests hold it, so it is part of their format. */
export function lineHash(line: string): number {
  const masked = maskNoise(line)
    .replace(/\d+(?:\.\d+)?/g, '#')
    .replace(/(?<=[a-z])s\b|\s+/g, '')
  // FNV-1a.
  let hash = 0x811c9dc5
  for (let at = 0; at < masked.length; at++) hash = Math.imul(hash ^ masked.charCodeAt(at), 0x01000193)
  return hash >>> 0
}

/** Hashes of the lines that show other commands at work after the tests. */
function commandsAfterTests(lines: string[]): number[] {
  const reporting = lines.findIndex(line => REPORTING.test(line))
  return lines
    .slice(0, reporting < 0 ? undefined : reporting)
    .filter(line => !CLOSING_WORDS.test(line))
    .slice(0, LINES_AFTER_TESTS)
    .map(lineHash)
}

/** Collects the signs of failure among the lines that no test tool printed. */
export class FailureSigns {
  /** By the line with its digits made alike, which is far cheaper to compute than its hash. */
  private readonly found = new Map<string, { line: string; count: number }>()
  private overflowed = false

  read(line: string): void {
    if (!this.overflowed && isSign(line)) this.add(line, 1)
  }

  /** Takes over the signs in the output of a failed entry. */
  include(inner: FailureSigns): void {
    this.overflowed ||= inner.overflowed
    for (const { line, count } of inner.found.values()) this.add(line, count)
  }

  /** `afterTests` are the lines since the last test program ended. Only a step that failed needs the text. */
  end(afterTests: string[], keepText: boolean): OtherOutput {
    const signs = new Map<number, FailureSign>()
    for (const { line, count } of this.found.values()) {
      const sign = describeSign(line, count, keepText)
      const known = signs.get(sign.hash)
      if (!known) signs.set(sign.hash, sign)
      else if (sign.location) known.count += sign.count
    }
    return {
      signs: [...signs.values()],
      overflowed: this.overflowed || undefined,
      afterTests: commandsAfterTests(afterTests)
    }
  }

  private add(line: string, count: number): void {
    const shape = line.replace(/\d+/g, '0')
    const known = this.found.get(shape)
    if (known) known.count += count
    else if (this.found.size >= LIMITS.signsPerStep) this.overflowed = true
    else this.found.set(detach(shape), { line: detach(line), count })
  }
}

function describeSign(line: string, count: number, keepText: boolean): FailureSign {
  const hash = lineHash(line)
  if (!keepText) return { hash, text: '', count: 1 }
  const text = clip(redact(line), 500)
  const location = findLocation([text])
  // Linters that print the file once give each fault as `line:column`.
  const pointsAtSource = location !== undefined || /^\s*\d+:\d+\s|\.\w{1,8}:\d+|\bSC\d{4} \(/.test(text)
  return {
    hash,
    text,
    count: Number(FAULT_COUNT.exec(text)?.slice(1).find(Boolean) ?? (pointsAtSource ? count : 1)),
    values: THRESHOLD.test(text)
      ? maskNoise(text)
          .match(/\d+(?:\.\d+)?/g)
          ?.slice(0, 4)
          .map(Number)
      : undefined,
    echo: (!pointsAtSource && !THRESHOLD.test(text) && ECHO.test(text)) || undefined,
    location
  }
}
