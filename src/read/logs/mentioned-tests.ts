import { unique } from '../../model/collections.ts'
import { redact } from '../../text/redact.ts'
import { withoutLabel } from '../console/labels.ts'
import { detach } from '../console/lines.ts'

const MOST_NAMES = 50
/** `FAIL: name`, `[FAIL] name` and the like. Build tools print `FAILED:` before a target, which is no test. */
const FAIL_LINE =
  /^\s*(?:[❌✗✖×] +)?(?:FAIL:?|\[ ?FAIL(?:ED)? ?\]:?|FAILED:?(?= test))\s+(\w[^\s,]{0,200}?)([:,]?(?:\s.*)?)$/
/** What may follow any name: nothing, a remark in brackets, or a dash and a message. */
const AFTER_NAME = /^(?:\s*$|\s+[([]|\s+-+ )/
/** A word like this is a name, whatever follows it. Any other may be the start of a sentence. */
const PLAINLY_A_NAME = /^[Tt]est[_A-Z\d-]|\w(?:\/|::)\w/

/** The tests that lines such as `FAIL: name` seem to name. Any program may print such a line, so it proves nothing. */
export function mentionedTestsIn(lines: readonly string[], byTools: readonly string[]): string[] {
  const names = lines.flatMap(line => {
    const [, name = '', rest = ''] =
      (line.includes('FAIL') && (FAIL_LINE.exec(line) ?? FAIL_LINE.exec(withoutLabel(line)))) || []
    // A summary gives a count in place of a name.
    return /[a-z]{2}/i.test(name) && (AFTER_NAME.test(rest) || PLAINLY_A_NAME.test(name)) ? [name] : []
  })
  return unique([...byTools, ...names])
    .slice(0, MOST_NAMES)
    .map(name => detach(redact(name)))
}
