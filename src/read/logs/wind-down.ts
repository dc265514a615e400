import { FOOTER } from '../console/cause-rows.ts'

const WIND_DOWN = new RegExp(
  [
    /^[\s{}\])^~|*=-]*$/,
    /^\s+(?:at |File "|raise |\.\.\. )/,
    /^\s+(?!\s|.*(?:error|fail|expect|assert)|(?:CC|CXX|LD|GEN|LINT|Compiling|Checking)\s)/,
    /^(?:Traceback |During handling |The above exception |Call Stack |Caused by|Node\.js v|\[notice\]|\[Pipeline\]|Finished: |Stack trace|Aborted|\+ )/,
    /^##\[(?:group|endgroup|debug|warning|notice)\]/,
    /^npm (?:ERR!|error|notice|warn)(?! code E)/,
    /^(?:info If you think|➤ YN\d{4}: (?:[│└·] +(?:Request|Completed|Failed with))|Elapsed: |CF-RAY|An HTTP error occurred|HTTP errors are often)/,
    /^(?:\* Try:|> (?:Run with|Get more help)|BUILD FAILED|Time Elapsed |\s+\d+ Error\(s\)|check your internet|and the repository exists)/,
    /^(?:info Visit|hint: |See '|Run 'docker|Please |For more information|\[(?:INFO|ERROR)\] *(?:$|-|To see|Re-run|For more|\[Help)|INFO: |Dockerfile:\d)/,
    /^(?:g?make(?:\[\d+\])?: |ninja: build stopped|FAILED: |compilation terminated|-- Configuring incomplete|CMake Generate step failed)/,
    /^(?:tar|gzip|xz|zstd|unzip)\b.{0,12}: /,
    /^(?:fatal: (?:early EOF|fetch-pack|index-pack|the remote end|expected flush|could not (?:fetch|read from remote)|clone of|run_command)|error: \d+ bytes of body)/,
    /exit(?:ed with)?(?: non-zero)? (?:code|status)|non-zero (?:exit|code)|CalledProcessError|did not complete successfully|build aborted|giving up/,
    // BuildKit's progress and its listing of the Dockerfile.
    /^#\d+ (?:DONE|CANCELED|CACHED|\.\.\.|\[|sha256:|extracting|resolve|transferring)|^\S*Dockerfile\S*:\d+$|^ +\d+ \|(?: >>> | {5}|$)|^ > \[.*:$|^View build details|^ERROR: (?:failed to build: )?failed to solve: (?:process|executor)/,
    /^(?:Check(?:out)? your internet|E: (?:Unable to fetch some|Some index files)|W: Some index files|go: downloading |\* What went wrong:|FAILURE: Build failed|\d+ actionable task|Execution failed for task|A problem occurred configuring)/,
    // What conda, pnpm, uv, cargo, Composer, Chocolatey, Hugging Face, GitHub's toolkit and NVML add to a failed request.
    /^(?:'https?:\S+'$|A remote server error occurred|A 500-type error|fulfill a valid request|try your request again|of the remote server)/,
    /^(?:No authorization header was set|This error happened while installing|Progress: resolved )|^\s+help: .* was included because|^ {2}body:$|^ {2}<\/?\w/,
    /^(?:install|update) \[--|^Unable to find package '.*Existing packages must be restored|^Chocolatey installed \d|^We had to rate limit/,
    /^(?:If you are using self-hosted runners|NVML library version|[│╵]$|See https:\S+#sec:command_line_warnings)/,
    // Maven's advice on how to resume, and apt's account of a file that changed on the mirror.
    /^\[ERROR\] +mvn <|^ +(?:Hashes of (?:expected|received) file:|Release file created at: |Last modification reported: )/,
    /^ERROR: (?:Could not find a version.*from versions: none|No matching distribution)/,
    /\b(?:failed|unable|could not|couldn't|cannot|error)\b.{0,40}\b(?:download|fetch|clon|pull|retriev|upload|connect|restor|resolv|load the service index)/,
    /\b(?:download|fetch|clone|pull|upload|restore|request)\w*\b.{0,60}\bfailed\b/
  ]
    .map(({ source }) => source)
    .join('|'),
  'i'
)

/** Whether tools print this line between a fatal error and their exit. */
export const isWindDown = (line: string): boolean => WIND_DOWN.test(line) || FOOTER.test(line)
