import { anyOf } from '../../text/any-of.ts'
import { PASSING } from '../console/cause-rows.ts'
import { causeScore, WRAPPER_SCORE } from '../console/cause.ts'

/** What a line is to a person who looks for the cause. These patterns choose what is shown, and nothing else. */

const FATAL_SIGNAL = /\bSIG(?:SEGV|BUS|ABRT|ILL|FPE)\b/

/** It sends the reader to other output for the reason. */
export const POINTS_ELSEWHERE = /\b[Ss]ee (?:\w+ ){0,3}above\b/

/** It says that something failed, or how many things did, and leaves the reason to another line. */
// prettier-ignore
const WRAPPER = anyOf({ flags: 'i' }, [
  [/\b(?:exit(?:ed)?|return(?:ed)?)(?: with)?(?: error)? (?:code|status):? ?\(?\d+\)?(?:\W{0,3}$|[.:] | (?:completed in|after) \d)/, 'Step exited with code 1. See above.'],
  [/error MSB(?:8066|3073|6006): /, 'kiln.targets(254,5): error MSB8066: Custom build exited'],
  [/^The command .* failed(?:\. Retrying| \d+ times)|too many retries|\bcommands failed$/, 'The command "make" failed 3 times.'],
  [/\b(?:ProcessRaised|ChildFailed|Invocation|CalledProcess|TaskExecution|LifecycleExecution)(?:Error|Exception)\b/, 'ProcessRaisedException:'],
  [/\b(?:has|have|there (?:is|are|were)) \d+ (?:\w+ )?(?:errors?|violations?)\b|(?:\b\d+ [a-z ]{1,30}, ){3}/, 'You have 3 style violations.'],
  [/could not read \d+ projects?|errors were (?:encountered|emitted)|\d errors? during|exiting now$|due to previous errors?/, '[ERROR] The build could not read 1 project'],
  [/recipe for target .* failed|Sub-process \S+ returned an error|Unable to fetch some/, "Makefile:75: recipe for target 'all' failed"],
  [/^npm (?:ERR!|error) (?:Linux|Darwin|Windows_NT|System|argv|node|npm|cwd|file|\S+@\S* [\w:-]+:) /, 'npm ERR! node v5.10.1'],
  [/\b\d+ (?!.{0,9}hunk)(?:\w+ ){0,2}(?:failed|failures?|failing)\b(?! to\b|:? [a-z'"]{2})|\b(?:fail(?:ures|ed)?|errors)[:=] *\d+(?:[,)]|$)/, '27 tests completed, 1 failed'],
  [POINTS_ELSEWHERE, 'RuntimeError: The engine did not start. See the root cause above.'],
  [/\b\d+\/\d+ failed!$|Compilation failure(?: ->|:?$)|Unable to correct problems|\bfound \d+ failures?/, 'RuntimeError: test_kiln 1/4 failed!'],
  [/finished with non-zero|(?:job|task|target) \S+ failed$|^\W{0,4}Command failed|^Error: \d+$/, 'Process finished with non-zero exit value 1'],
  [/custom container implementation failed|confused by earlier errors|error report file/, 'kiln.c:1: confused by earlier errors, bailing out'],
  [/^\W{0,9}(?:error: )?usage: |^ERROR: Exception\(|\berrored after \d|Failed to run task|^failed to run: |^\W{0,3}\d+ warnings?$/, 'ERROR: usage: kiln [options]']
])

/** It says what to do about an error, or where to read more. */
// prettier-ignore
export const ADVICE = anyOf({ before: /^\W{0,9}(?:(?:npm )?(?:error|err!|fatal|info)\W{1,3})?/, flags: 'i' }, [
  [/please\b|try |see |check |make sure|tell the|consider /, 'error: Please commit or stash them.'],
  [/you (?:can|may|might|should)|we (?:will|recommend)|if (?:you|this|the)|or if /, 'You can run it again.'],
  [/to (?:fix|address|disable|debug|reproduce)|run [`'"]|use [`'"-]/, 'To fix it, update the file.'],
  [/this (?:usually|is most likely|may|might)|(?:tip|hint|note|help)\b/, 'Tip: keep going.']
])

/** It reports a success, or a failure that was expected. */
// prettier-ignore
export const SUCCESS = anyOf([
  PASSING,
  [/\b(?:X|KNOWN[-_ ]?|EXPECTED[-_ ])FAIL(?:ED|URE)?\b|^\s*not ok .*# TODO/, 'XFAIL: test_kiln cannot heat'],
  [/^\s{0,20}(?:✅|\[(?:✓|ok|OK|PASS)\]|\(pass\)|Successfully )/, '✅ Pushed'],
  [/^(?!.*(?:not|[Ff]ail|FAIL|rror)).*(?:\b[Ss]uccess(?:ful(?:ly)?)?\b|\bSUCCESS(?:FUL)?\b|\bPASS(?:ED)?(?![A-Za-z])|\b[Pp]assed\W?$)/, 'Successfully installed kiln']
])

/** It has words that give a reason, and not only a result. */
// prettier-ignore
export const REASON = anyOf({ before: /(?<![\w./(-])/, after: /(?![\w/-]|\.\w)/, flags: 'i' }, [
  [/not (?:found|set|authorized|defined|allowed|supported|permitted|installed|valid|accessible|available|recognized)/, 'The key is not set'],
  [/no (?:such|space|valid|matching|module)|no \S+(?: \S+)? (?:found|specified|provided|available)/, 'No Rakefile found'],
  [/(?:does|do|did)(?: not|n't) (?:exist|match|contain|have|support)/, 'Target does not exist'],
  [/cannot|can't|could not|couldn't|unable to|failed to (?:allocate|fetch|find|parse|connect|open|load|resolve)/, 'cannot stat'],
  [/missing|invalid|illegal|insufficient|incompatible|malformed|corrupt(?:ed)?|wrong/, 'Illegal option'],
  [/un(?:known|defined|expected|recognized|supported|matched|resolved|implemented|met|bound|declared)(?= )|unauthorized/, 'unmatched single quote'],
  [/denied|refused|forbidden|conflict|mismatch|timed out|killed|segmentation fault/, 'Permission denied'],
  [/too (?:large|long|many|big|old)|exceed(?:s|ed)|more than the|out of (?:memory|bounds|range|date|sync)/, 'Request too large'],
  [/must (?:be|have|not)|is required|requires|already exists/, 'The name must be unique']
])

/** It has the form in which some program reports an error, and the scores of `CAUSE_ROWS` do not know it. */
// prettier-ignore
export const ERROR_FORM = anyOf([
  [/^\s{0,20}[^\s:]{1,400}\.\w{1,8}:\d+:\d+:? (?! *(?:note|warning|remark|info|in|required (?:from|by)|recursively|\w+Warning)\b)\S/, 'kiln.c:1:0: sorry, unimplemented: this'],
  [/^\s{0,20}(?:\*\* \([A-Z][\w.]+\)|\*\*\* Exception:|\[?!\]? [A-Z]\w+ )/, '** (Mix) Could not compile'],
  [/^\s{0,20}(?:Error|ERROR|Fatal error|FAIL) (?:in|on|at) \S/, 'ERROR in ./src/cart.js'],
  [/^\s{0,20}(?:\w+(?:::\w+)+(?:Error|Exception|NotFound)|Errno::\w+|[A-Z]\w+NotFound\w*:)|\((?:\w+::)+\w+\)$/, 'Bundler::GemNotFound: no kiln'],
  [/^[\w-]{2,20}(?:: (?:error|fatal)\b| error: )|: (?:error|ERROR): \S/, 'dpkg: error processing at'],
  [/^\s{0,20}(?:#\s+Failed test|Failed example:|\W{0,4}\d+[.)] Failure:|Failure:$|Failure\/Error:|CONFLICT \()/, "#   Failed test 'sums'"],
  [FATAL_SIGNAL, 'test_kiln 1/1 failed! Received signal: SIGBUS'],
  [/^[A-Z][a-z]+-[A-Z]\w+ ?: \S/, 'Copy-Item : The path is too long.'],
  [/^\s{0,20}"(?:message|error)": "\S+ \S/, '  "message": "Request too large"'],
  [/^\s{0,20}[^\s:]{1,400}\.\w{1,8}:\d+:? (?:MD\d{3}|[Ee]rror|undefined|cannot|syntax|imported|unexpected)/, 'README.md:12 MD013 Line length'],
  [/^\W{0,3}(?:[Ee]rror|FATAL|CRITICAL)(?::\{| +- )|^The following .*\b(?:unmet|missing|not)\b.*:$/, '**error:{badmatch,3}'],
  [/ at \S+ line \d+\.$|\bhunks? FAILED/, "Can't locate Kiln.pm at t/heat.t line 3."]
])

/** It starts with a place in a file, and is no warning, stack frame or line of a Go logger. */
export const REMARK_ON_SOURCE =
  /^\s{0,20}(?:\w+: )?[^\s:]{1,400}\.[a-z]\w{0,7}:\d+(?::\d+|(?<!\.go:\d+)):(?!\d| *(?:in |[Nn]ote|[Ww]arn|WARN|remark|info|required |recursively|\w+Warning))/

/** It starts with the name of an exception. */
export const EXCEPTION = /^\s{0,20}[\w.$]*\w(?:Error|Exception): \S/

/** It tells of something that the program passes over, or of how long it took. */
// prettier-ignore
export const NOTICE = anyOf([
  [/^\s{0,8}\W{0,3}(?:NOTICE|INFO|DEBUG|TRACE)\b(?!.*(?:FAIL|ERROR|[Ee]rror:))|\bskipping\W?$|:\d+: \w+Warning: |^\s+(?:warnings\.)?warn\(|^[\w ]{1,30}: {2,}0\s*$/, 'NOTICE: the table does not exist, skipping'],
  [/^\W{0,3}(?:(?:Total |Elapsed )?[Tt]ime: |(?:Done|Finished) in \d|(?:real|user|sys)\s+\d|Wrote |Randomized with)/, 'Total time: 3 s']
])

/** Scripts that pass print these too, so they lead only if nothing else went wrong. */
export const OFTEN_HARMLESS = /Broken pipe|^debconf: |^SLF4J: |pip's dependency resolver|^tput: |^stty: /

/** A build tool repeats a command that it runs, and its options may hold any word. */
export const COMMAND_LINE = /^(?!\S*:)\S+ (?!.{0,80}(?:rror|fail))(?:.{0,200}? --?[A-Za-z]\S*){3}/

/** A shell repeats a command before it runs it. */
export const TRACED_COMMAND = /^(?:\+{1,4}|\$) \S/

/** A build tool's notice that a command has failed. */
export const BUILD_STOP = /^g?make(?:\[\d+\])?: \*\*\* /

/** A tool gives up. What a script prints after the last of these is most likely its cleaning up. */
// prettier-ignore
export const LAST_WORD = anyOf([
  [BUILD_STOP, 'make: *** [all] Error 2'],
  [/^ninja: build stopped|^error: Bad exit status|\bELIFECYCLE\b|^error Command failed with/, 'ninja: build stopped: subcommand failed.'],
  [/^\[ERROR\] Re-run \w+ using|^BUILD FAILED in \d|^Execution halted/, 'BUILD FAILED in 9s']
])

/** It is the rest of a sentence, or an item of a list. */
export const CONTINUATION = /^\s*(?:to|of|in|on|for|or|and|the|that|with) |^\s+[*-] /

/** By custom, a program starts a complaint with its name. */
export const COMPLAINT = /^(?:[\w./-]{0,100}\/)?[a-z][\w.+-]{1,30}: (?!warning|note|info)[\w'"`/].* \S/

/** It is a short statement of what failed, with no why. */
export const BARE_RESULT = /^(?:Error: )?[^:]{0,60}\b(?:failed|FAILED)(?:[.!]|\. [A-Z].*)?$/

/** A row of results that starts with a bad one. It counts whatever level a logger gives it. */
export const BAD_RESULT = /\b(?:UNEXPECTED-[A-Z]+|CRASH|TIMEOUT) \| /

export const DIFF_START = /^diff --git |^--- \S+\t/

/** A harness says that a check has failed. */
// prettier-ignore
export const FAILED_CHECK = anyOf([
  [/^\W{0,20}(?:not ok\b|FAIL(?:ED)?\b|\[ *(?:FAIL(?:ED)?|fail|err) *\]|\(fail\))|\bFAIL(?:ED)?(?:$|: )/, 'FAIL: sums the cart'],
  [BAD_RESULT, 'PROCESS-CRASH | test_kiln'],
  [/^(?:\[error\])?\s{0,20}(?:[✕✖✗✘]|\[-\]|x(?= [a-z]+ ))\s| \(X\) /, '  ✗ sums the cart'],
  [DIFF_START, 'diff --git a/api.json b/api.json']
])

/** Whether a line leaves the reason to another line. A wrapper that quotes an error or names a crash does not. */
export const isWrapper = (text: string, score = causeScore(text)): boolean =>
  (score === WRAPPER_SCORE || WRAPPER.test(text)) &&
  !FATAL_SIGNAL.test(text) &&
  !REASON.test(/: (?:error|fatal): .*/.exec(text)?.[0] ?? '')

/** It ends in a word that no sentence ends in. */
export const MID_SENTENCE = /\b(?:the|an?|to|of|in|on|for|or|and|but|with|is|that)$/

/** Whether a sentence was wrapped at the end of `line`. */
export const isWrapped = (line: string, next: string): boolean =>
  line.length >= 50 &&
  line.length <= 120 &&
  /^[^:]*(?::[^:]*)? [a-z-]+$/.test(line) &&
  /^[a-z]+[ .,][^:=(]*$/.test(next) &&
  next.split(' ').length > 2

const WORDS_OF_ANY_FAILURE =
  /^(?:errors?|err|fatal|fail\w*|exception|abort\w*|assert\w*|expect\w*|panic\w*|problems?|wrong|false)$/i
const FILLER = new Set(
  `the a an to is was has have with while during following occurred there some one what went see check log logs above
  below for details or more build test tests command step job run running npm true not of value`.split(/\s+/)
)

/** Whether a line says little more than that something failed, as `Deployment failed!` does. */
export function isVague(line: string): boolean {
  if (REASON.test(line) || /\d (?:[=!]=|[<>]=?) -?\d/.test(line)) return false
  const words = line.match(/[\p{L}\d][\p{L}\d_.]+/gu)?.map(word => word.replace(/\.$/, '')) ?? []
  const telling = words.filter(word => !WORDS_OF_ANY_FAILURE.test(word) && !FILLER.has(word.toLowerCase()))
  return new Set(telling).size <= (words.some(word => WORDS_OF_ANY_FAILURE.test(word)) ? 1 : -Number(words.length > 0))
}
