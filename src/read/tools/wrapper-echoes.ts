/** What the programs that start tests print on their way out because the tests failed. A test checks each example. */
// prettier-ignore
export const WRAPPER_ECHOES: readonly { pattern: RegExp; example: string }[] = [
  { pattern: /^Process completed with exit code \d+\.$|^The process '\S+' failed with exit code \d+$/, example: 'Process completed with exit code 8.' },
  { pattern: /^g?make(?:\[\d+\])?: (?:\*\*\* \[.*\] Error \d+|Target '\S+' not remade because of errors\.)$/, example: 'make: *** [Makefile:71: test] Error 8' },
  { pattern: /^FAILED: (?:\[code=\d+\] )?\S*(?:test|check)\S*(?: \S+)?\s*$|^ninja: build stopped: /, example: 'FAILED: CMakeFiles/test.util' },
  { pattern: /^npm (?:ERR!|error) (?:Test failed|Lifecycle script|code |errno |path |workspace |location |command |A complete log|$)/, example: 'npm error code 1' },
  { pattern: /^error Command failed with exit code \d+\.$|^info Visit https:\/\/yarnpkg|^\W*ELIFECYCLE\W+(?:Test|Command) failed/, example: 'error Command failed with exit code 1.' },
  { pattern: /^Errors while running CTest$|^Output from these tests are in: |^Use "--rerun-failed /, example: 'Errors while running CTest' },
  { pattern: /^Traceback \(most recent call last\):$/, example: 'Traceback (most recent call last):' },
  { pattern: /^ {2}File "[^"]+", line \d+, in \S+$/, example: '  File "test.py", line 9, in main' },
  { pattern: /^ {4}(?:raise CalledProcessError|(?:\w+ = )?subprocess\.\w+\(|(?:sys\.exit\()?main\(|[~^]+$)/, example: '    raise CalledProcessError(retcode, process.args,' },
  { pattern: /^subprocess\.CalledProcessError: Command /, example: "subprocess.CalledProcessError: Command '['ctest']' returned non-zero exit status 8." }
]

/** The outermost make prints this once for each target that has failed. */
export const FAILED_TARGET = /^g?make: \*\*\* \[/

export const isWrapperEcho = (line: string): boolean => WRAPPER_ECHOES.some(({ pattern }) => pattern.test(line))
