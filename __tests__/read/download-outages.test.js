// The outputs are written after what these programs print.
import { failedStep, triageText } from '../support/triage.js'

const outcomeOf = async output => (await triageText(failedStep(output))).outcome

const OUTAGES = [
  ['cargo, in HTTP/2', 'error: download of ki/ln/kiln failed\n\nCaused by:\n  [16] Error in the HTTP2 framing layer'],
  [
    'a Docker build, on a full disk',
    'ERROR: failed to solve: failed to copy files: no space left on device\n##[warning]You are running out of disk space.'
  ],
  [
    'pip, after its retries',
    `ERROR: Could not install packages due to an OSError: HTTPSConnectionPool(host='files.example.com', port=443): Max retries exceeded with url: /packages/kiln.whl (Caused by ResponseError('too many 503 error responses'))`
  ],
  [
    'uv',
    `  × Failed to download \`kiln==1.0\`
  ├─▶ Failed to fetch: \`https://files.example.com/kiln.whl\`
  ├─▶ Request failed after 3 retries
  ├─▶ error sending request for url (https://files.example.com/kiln.whl)
  ╰─▶ operation timed out
  help: \`kiln\` (v1.0) was included because \`shop\` depends on \`kiln\``
  ],
  [
    'conda',
    `CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://conda.example.com/linux-64/repodata.json>
Elapsed: -

An HTTP error occurred when trying to retrieve this URL.
HTTP errors are often intermittent, and a simple retry will get you on your way.
'https://conda.example.com/linux-64'`
  ],
  [
    "conda, at a server's error",
    `CondaHTTPError: HTTP 524 <none> for url <https://conda.example.com/linux-64/repodata.json>
Elapsed: 01:40.1
CF-RAY: 123

A remote server error occurred when trying to retrieve this URL.

A 500-type error (e.g. 500, 501, 502, 503, etc.) indicates the server failed to
fulfill a valid request.  The problem may be spurious, and will resolve itself if you
try your request again.  If the problem persists, consider notifying the maintainer
of the remote server.`
  ],
  [
    'mamba',
    `critical libmamba Download error (28) Timeout was reached [https://conda.example.com/noarch/repodata.json]
    Operation too slow. Less than 30 bytes/sec transferred the last 60 seconds`
  ],
  [
    'apt, during a mirror sync',
    `E: Failed to fetch http://mirror.example.com/ubuntu/dists/jammy/Packages.gz  File has unexpected size (12 != 13). Mirror sync in progress? [IP: 1.2.3.4 80]
   Hashes of expected file:
    - Filesize:13 [weak]
    - SHA256:abc
   Release file created at: Mon, 01 Jan 2024
E: Some index files failed to download. They have been ignored, or old ones used instead.`
  ],
  [
    'dnf',
    `Errors during downloading metadata for repository 'appstream':
  - Curl error (28): Timeout was reached for https://mirror.example.com/repomd.xml [Connection timed out after 30000 milliseconds]
Error: Failed to download metadata for repo 'appstream': Cannot download repomd.xml: Cannot download repodata/repomd.xml: All mirrors were tried`
  ],
  [
    'npm, at a socket timeout',
    `npm ERR! code ERR_SOCKET_TIMEOUT
npm ERR! network Socket timeout
npm ERR! network This is a problem related to network connectivity.`
  ],
  [
    'pnpm',
    ` ERR_PNPM_FETCH_503  GET https://registry.example.com/kiln/-/kiln-1.0.0.tgz: Service Unavailable - 503

No authorization header was set for the request.`
  ],
  [
    'pnpm, for metadata',
    ` ERR_PNPM_META_FETCH_FAIL  GET https://registry.example.com/kiln: request to https://registry.example.com/kiln failed, reason: getaddrinfo EAI_AGAIN registry.example.com

This error happened while installing a direct dependency of /w
Progress: resolved 1, reused 0, downloaded 0, added 0`
  ],
  [
    'NuGet, at a timeout',
    `/usr/share/dotnet/NuGet.targets(156,5): error : Failed to download package 'Kiln.1.0.0' from 'https://api.example.com/kiln.nupkg'. [/w/Shop.sln]
/usr/share/dotnet/NuGet.targets(156,5): error : The HTTP request to 'GET https://api.example.com/kiln.nupkg' has timed out after 100000ms. [/w/Shop.sln]`
  ],
  [
    'Maven',
    `[INFO] BUILD FAILURE
[INFO] ------------------------------------------------------------------------
[INFO] Total time:  12.1 s
[INFO] Finished at: 2024-01-01T00:00:00Z
[INFO] ------------------------------------------------------------------------
[ERROR] Failed to execute goal on project shop: Could not resolve dependencies for project a:shop:jar:1: Could not transfer artifact a:kiln:jar:1 from/to central (https://repo.example.com/maven2): transfer failed for https://repo.example.com/maven2/a/kiln.jar: Connection reset -> [Help 1]
[ERROR]
[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch.
[ERROR] Re-run Maven using the -X switch to enable full debug logging.
[ERROR]
[ERROR] For more information about the errors and possible solutions, please read the following articles:
[ERROR] [Help 1] http://cwiki.example.com/confluence/display/MAVEN/DependencyResolutionException
[ERROR]
[ERROR] After correcting the problems, you can resume the build with the command
[ERROR]   mvn <args> -rf :shop`
  ],
  [
    'Gradle, at a timeout',
    `FAILURE: Build failed with an exception.

* What went wrong:
Execution failed for task ':compileJava'.
> Could not resolve all files for configuration ':compileClasspath'.
   > Could not resolve a:kiln:1.
     Required by:
         project :
      > Could not resolve a:kiln:1.
         > Could not get resource 'https://repo.example.com/kiln.pom'.
            > Could not GET 'https://repo.example.com/kiln.pom'.
               > Read timed out

* Try:
> Run with --stacktrace option to get the stack trace.
> Run with --info or --debug option to get more log output.

* Get more help at https://help.example.com

Deprecated Gradle features were used in this build, making it incompatible with Gradle 9.0.

You can use '--warning-mode all' to show the individual deprecation warnings and determine if they come from your own scripts or plugins.

See https://docs.example.com/8/userguide/command_line_interface.html#sec:command_line_warnings

BUILD FAILED in 1m
2 actionable tasks: 2 executed`
  ],
  [
    'cargo',
    `warning: spurious network error (1 tries remaining): [28] Timeout was reached (Operation too slow)
error: failed to get \`kiln\` as a dependency of package \`shop v0.1.0 (/w)\`

Caused by:
  download of ki/ln/kiln failed

Caused by:
  failed to download from \`https://index.example.com/ki/ln/kiln\`

Caused by:
  [28] Timeout was reached (Operation too slow. Less than 10 bytes/sec transferred the last 30 seconds)`
  ],
  [
    'cargo, with a body',
    `error: failed to download from \`https://static.example.com/kiln/1.0/download\`

Caused by:
  failed to get successful HTTP response from \`https://static.example.com/kiln/1.0/download\` (1.2.3.4), got 503
  body:
  <html>Service error</html>`
  ],
  [
    'rustup',
    `error: could not download file from 'https://static.example.com/dist/channel-rust-stable.toml.sha256' to '/h/.rustup/tmp/x': failed to make network request: error sending request for url (https://static.example.com/x): operation timed out`
  ],
  [
    'git, in a handshake',
    `fatal: unable to access 'https://git.example.com/a/b/': gnutls_handshake() failed: The TLS connection was non-properly terminated.`
  ],
  ['git on Windows', `fatal: unable to access 'https://git.example.com/a/b/': Recv failure: Connection was reset`],
  [
    "a model's download",
    `huggingface_hub.errors.HfHubHTTPError: 429 Client Error: Too Many Requests for url: https://hub.example.com/api/models/kiln (Request ID: Root=1)

We had to rate limit your IP (1.2.3.4). To continue using our service, create a HF account or login to your existing account.`
  ],
  ['a Docker pull', `Error response from daemon: Get "https://registry.example.com/v2/": context deadline exceeded`],
  [
    'Bundler',
    `Retrying fetcher due to error (4/4): Bundler::HTTPError Could not fetch specs from https://gems.example.com/ due to underlying error <Net::OpenTimeout: execution expired>
Could not fetch specs from https://gems.example.com/ due to underlying error
<Net::OpenTimeout: execution expired (https://gems.example.com/specs.4.8.gz)>`
  ],
  [
    'Composer',
    `In CurlDownloader.php line 371:

  curl error 28 while downloading https://repo.example.com/packages.json: Operation timed out after 10000 milliseconds

install [--prefer-source] [--prefer-dist] [--dry-run] [--] [<packages>...]`
  ],
  ['wget', `wget: unable to resolve host address ‘dl.example.com’`],
  [
    'Chocolatey',
    `Failed to fetch results from V2 feed at 'https://community.example.com/api/v2/Packages' with following message : Response status code does not indicate success: 503 (Service Unavailable).
Unable to find package 'ninja'. Existing packages must be restored before performing an install or update.

Chocolatey installed 0/0 packages.
 See the log for details (C:\\ProgramData\\chocolatey\\logs\\chocolatey.log).`
  ],
  [
    "an action's download",
    `##[error]Failed to download archive 'https://api.example.com/repos/a/b/tarball/abc' after 3 attempts.`
  ],
  ["an action's look-up", `##[error]Failed to resolve action download info. Error: Service Unavailable`],
  [
    "an artifact's upload",
    `##[error]Failed to CreateArtifact: Unable to make request: ETIMEDOUT
If you are using self-hosted runners, please make sure your runner has access to all GitHub endpoints: https://docs.example.com/x`
  ],
  [
    'Terraform',
    `│ Error: Failed to install provider
│
│ Error while installing a/aws v5.0.0: could not query provider registry for registry.example.com/a/aws: the request failed after 2 attempts, please try again later: 502 Bad Gateway returned from registry.example.com
╵`
  ],
  [
    'nvidia-smi',
    `Failed to initialize NVML: Driver/library version mismatch
NVML library version: 535.104`
  ]
]

test.each(OUTAGES)('an outage that ends %s needs a re-run', async (_, output) => {
  expect(await outcomeOf(output)).toBe('rerun-needed')
})

test.each(OUTAGES)('an error after the outage of %s blocks', async (_, output) => {
  expect(await outcomeOf(`${output}\nKeyError: 'stride'`)).toBe('blocking')
})

test.each([
  [
    'a package that the mirror lacks',
    `E: Failed to fetch http://mirror.example.com/ubuntu/pool/cmake.deb  404  Not Found [IP: 1.2.3.4 80]
E: Unable to fetch some archives, maybe run apt-get update or try with --fix-missing?`
  ],
  ['a misspelt package', ` ERR_PNPM_FETCH_404  GET https://registry.example.com/kilnn: Not Found - 404`],
  [
    'a refused login',
    `[ERROR] Failed to execute goal on project shop: Could not transfer artifact a:kiln:jar:1 from/to central (https://repo.example.com/maven2): status code: 401, reason phrase: Unauthorized (401) -> [Help 1]`
  ],
  ["a program's own timeout", `Error: operation timed out`],
  [
    'a timeout that was retried',
    `warning: spurious network error (2 tries remaining): [28] Timeout was reached
error: no matching package named \`kilnn\` found`
  ],
  ['quoted source code', '      > 12 |   throw new Error("Read timed out")'],
  ['a service of the job', 'Error response from daemon: Get "https://localhost:5000/v2/": context deadline exceeded']
])('%s blocks', async (_, output) => {
  expect(await outcomeOf(output)).toBe('blocking')
})
