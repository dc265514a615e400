import type { FailureStyle } from './explain.ts'

/** What the test tools of one language have in common. */

export const JAVASCRIPT: FailureStyle = {
  frame: /^\s*(?:at (?:[^(]{1,300} \()?|❯ (?:\S{1,300} )?)([^\s()][^()]{0,400}?):(\d+):\d+\)?(?: \{)?$/,
  source: /^\s*(?:> +\d+ ?\| *(.*)|\d* ?\|(?: .*)?)$/,
  noise: /^\s+at (?:async )?(?:new )?[\w.<>]+ \((?:<anonymous>|index \d+|native)\)/
}

export const JAVA: FailureStyle = {
  noise:
    /^\s*(?:at )?(?:\S{1,60}\/)?(?:org\.(?:junit|gradle|testng|apache\.maven)|junit|java|jdk|sun|worker)\.[\w.$<>]+\([^()]*\)$|^\s*\.\.\. \d+ more/,
  timeout:
    /^[\w.]*(?:TestTimedOutException|ThreadTimeoutException|SpockTimeoutError|TimeoutException: .{1,300} timed out after \d)/
}

/**
 * A frame of JUnit or TestNG that calls a set-up method. `RunBefores.evaluate` is left out, since it also calls the
 * test.
 */
export const JAVA_SET_UP =
  /\.(?:RunBefores\.invokeMethod|\w+\.(?:invoke|intercept)Before(?:All|Each)Methods?|\w+\.setUp(?:Class)?)\(/

export const RUST: FailureStyle = {
  // Since Rust 1.73 the message follows the line that says where. Before, it stood in quotes on that line.
  tidy(lines) {
    const panic = lines.findIndex(line => /^\s*thread '.*panicked at /.test(line))
    const ordered = panic < 0 ? lines : [...lines.slice(panic), ...lines.slice(Math.max(0, panic - 5), panic)]
    return ordered.flatMap(line => {
      const [, indent = '', rest] = /^(\s*)thread '.{1,400}?'(?: \(\d+\))? panicked at (.*)/.exec(line) ?? []
      const text = rest === undefined ? line : indent + (rest.startsWith("'") ? rest.slice(1) : `at ${rest}`)
      const place = /', (\S{1,400}\.rs:\d+:\d+)$/.exec(text)
      return place ? [text.slice(0, place.index), `${indent}at ${place[1]}`] : [text]
    })
  },
  frame: /^\s*at (\S{1,400}\.rs):(\d+):\d+:?$/,
  noise:
    /^\s*(?:note: (?:run with `RUST_BACKTRACE|Some details are omitted)|stack backtrace:|\d+: +\S+(?:::| - |$)|\d+: <|stderr:$|Test executable failed)/
}
