import { anyOf } from '../../text/any-of.ts'
import { FOOTER } from '../console/cause-rows.ts'

// prettier-ignore
const WIND_DOWN = anyOf({ flags: 'i' }, [
  [/^[\s{}\])^~|*=-]*$/, '  })'],
  [/^\s+(?:at |File "|raise |\.\.\. )/, '    at fetch (client.js:9:3)'],
  [/^\s+(?!\s|.*(?:error|fail|expect|assert)|(?:CC|CXX|LD|GEN|LINT|Compiling|Checking)\s)/, "  code: 'E503',"],
  [/^(?:Traceback |During handling |The above exception |Call Stack |Caused by|Node\.js v|\[notice\]|\[Pipeline\]|Finished: |Stack trace|Aborted|\+ )/, 'Traceback (most recent call last):'],
  [/^##\[(?:group|endgroup|debug|warning|notice)\]/, '##[endgroup]'],
  [/^npm (?:ERR!|error|notice|warn)(?! code E)/, 'npm error network This is a problem with connectivity.'],
  [/^(?:info If you think|➤ YN\d{4}: (?:[│└·] +(?:Request|Completed|Failed with))|Elapsed: |CF-RAY|An HTTP error occurred|HTTP errors are often)/, 'An HTTP error occurred when trying to retrieve this URL.'],
  [/^(?:\* Try:|> (?:Run with|Get more help)|BUILD FAILED|Time Elapsed |\s+\d+ Error\(s\)|and the repository exists)/, 'BUILD FAILED in 4s'],
  [/^(?:info Visit|hint: |See '|Run 'docker|Please |For more information|\[(?:INFO|ERROR)\] *(?:$|-|To see|Re-run|For more|\[Help)|INFO: |Dockerfile:\d)/, "Run 'docker run --help' for more information"],
  [/^(?:g?make(?:\[\d+\])?: |ninja: build stopped|FAILED: |compilation terminated|-- Configuring incomplete|CMake Generate step failed)/, 'ninja: build stopped: subcommand failed.'],
  [/^(?:tar|gzip|xz|zstd|unzip)\b.{0,12}: /, 'gzip: stdin: unexpected end of file'],
  [/^(?:fatal: (?:early EOF|fetch-pack|index-pack|the remote end|expected flush|could not (?:fetch|read from remote)|clone of|run_command)|error: \d+ bytes of body)/, 'fatal: early EOF'],
  [/exit(?:ed with)?(?: non-zero)? (?:code|status)|non-zero (?:exit|code)|CalledProcessError|did not complete successfully|build aborted|giving up/, 'The command exited with code 1'],
  // BuildKit's progress and its listing of the Dockerfile.
  [/^#\d+ (?:DONE|CANCELED|CACHED|\.\.\.|\[|sha256:|extracting|resolve|transferring)/, '#7 CANCELED'],
  [/^\S*Dockerfile\S*:\d+$/, 'Dockerfile:12'],
  [/^ +\d+ \|(?: >>> | {5}|$)|^ > \[.*:$/, '  12 | >>> RUN make'],
  // What Docker's build action prints between a build and its error.
  [/^(?:Build summary supported!|builder-[\w-]+\/builder-[\w-]+\/\w+)$/, 'Build summary supported!'],
  // The rest of a server's error page, and of an error of sccache.
  [/^<\/?(?:html|head|body|center|hr|h1)\b|^: invalid character '<'/, '<head><title>Error</title></head>'],
  [/^(?:Context:$|Source:$|Backtrace:$|Run with SCCACHE_LOG| {3}(?:response: |error sending request))/, 'Context:'],
  // What the programs that use SSH add when it cannot connect.
  [/^(?:rsync: connection unexpectedly closed|rsync error: .*\(code (?:12|255)\)|scp: Connection closed$|lost connection$)/, 'lost connection'],
  [/^Connection (?:to \S+ port \S+ timed out|reset by \S+ port \S+)$/, 'Connection to 192.0.2.1 port 22 timed out'],
  [/^View build details/, 'View build details: https://example.com/build'],
  [/^ERROR: (?:failed to build: )?failed to solve: (?:process|executor)/, 'ERROR: failed to solve: process "make" stopped'],
  anyOf({ before: /^/ }, [
    [/Check(?:out)? your internet/, 'Check your internet connection.'],
    [/E: (?:Unable to fetch some|Some index files)|W: Some index files/, 'E: Unable to fetch some archives'],
    [/go: downloading /, 'go: downloading example.com/kiln v1.2.0'],
    [/\* What went wrong:|FAILURE: Build failed|\d+ actionable task/, '* What went wrong:'],
    [/Execution failed for task|A problem occurred configuring/, "Execution failed for task ':resolve'."]
  ]),
  // What conda, pnpm, uv, cargo, Composer, Chocolatey, Hugging Face, GitHub's toolkit and NVML add to a failed request.
  [/^(?:'https?:\S+'$|A remote server error occurred|A 500-type error|fulfill a valid request|try your request again|of the remote server)/, 'A remote server error occurred when trying to retrieve this URL.'],
  [/^(?:No authorization header was set|This error happened while installing|Progress: resolved )/, 'This error happened while installing a direct dependency'],
  [/^\s+help: .* was included because/, '  help: `kiln` was included because `shop` depends on it'],
  [/^ {2}body:$|^ {2}<\/?\w/, '  body:'],
  [/^(?:install|update) \[--/, 'install [--prefer-source] [--prefer-dist]'],
  [/^Unable to find package '.*Existing packages must be restored/, "Unable to find package 'kiln'. Existing packages must be restored first."],
  [/^Chocolatey installed \d/, 'Chocolatey installed 0/1 packages.'],
  [/^We had to rate limit/, 'We had to rate limit your IP.'],
  [/^(?:If you are using self-hosted runners|NVML library version|[│╵]$|See https:\S+#sec:command_line_warnings)/, 'NVML library version: 550.54'],
  // Maven's advice on how to resume, and apt's account of a file that changed on the mirror.
  [/^\[ERROR\] +mvn </, '[ERROR]   mvn <args> -rf :sorter'],
  [/^ +(?:Hashes of (?:expected|received) file:|Release file created at: |Last modification reported: )/, '   Hashes of expected file:'],
  [/^ERROR: (?:Could not find a version.*from versions: none|No matching distribution)/, 'ERROR: No matching distribution found for kiln'],
  [/\b(?:failed|unable|could not|couldn't|cannot|error)\b.{0,40}\b(?:download|fetch|clon|pull|retriev|upload|connect|restor|resolv|load the service index)/, 'error: failed to download kiln'],
  [/\b(?:download|fetch|clone|pull|upload|restore|request)\w*\b.{0,60}\bfailed\b/, 'The request to the mirror failed']
])

/** Whether tools print this line between a fatal error and their exit. */
export const isWindDown = (line: string): boolean => WIND_DOWN.test(line) || FOOTER.test(line)
