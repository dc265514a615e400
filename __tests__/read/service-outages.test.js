// Outages under build tools and of SSH and cache services, and their look-alikes. The outputs are written after what
// these programs print.
import { failedStep, triageText, verdicts } from '../support/triage.js'

const judge = async (output, script = './work.sh', closing) =>
  verdicts(await triageText(failedStep(output, closing).replaceAll('./work.sh', script)))

const ARCHIVE = 'https://downloads.example.com/kiln.tar.gz'
const transcript = (url, status) => `    error: downloading '${url}' failed
          status_code: 22
          status_string: "HTTP response code said error"
          log:
          --- LOG BEGIN ---
${'  x-header: value\n\n'.repeat(20)}  The requested URL returned error: ${status}

          --- LOG END ---`
const download = (...answers) => `CMake Error at kiln-populate-stamp/download-kiln-populate.cmake:170 (message):
  Each download failed!

${answers.join('\n')}
`
const clone =
  status => `fatal: unable to access 'https://git.example.com/kiln/': The requested URL returned error: ${status}
-- Had to git clone more than once: 3 times.
CMake Error at kiln-populate-prefix/tmp/kiln-populate-gitclone.cmake:39 (message):
  Failed to clone repository: 'https://git.example.com/kiln'
`
const GAVE_UP = `ninja: build stopped: subcommand failed.

CMake Error at /usr/share/cmake/Modules/FetchContent.cmake:1616 (message):
  Build step for kiln failed: 1
Call Stack (most recent call first):
  CMakeLists.txt:5 (FetchContent_MakeAvailable)

-- Configuring incomplete, errors occurred!
See also "/w/build/CMakeFiles/CMakeOutput.log".`
const fetched = (...answers) => download(...answers) + GAVE_UP

const msbuild = status => {
  const error = `C:\\w\\kiln.csproj(9,5): error MSB3923: Failed to download file "${ARCHIVE}".  Response status code does not indicate success: ${status}.`
  return `${error}\nDone Building Project "C:\\w\\kiln.csproj" (default targets) -- FAILED.\n\nBuild FAILED.\n\n${error}\n    0 Warning(s)\n    1 Error(s)\n\nTime Elapsed 00:00:04.10`
}
const STAGE_FAILED = `process "/bin/sh -c curl -fLO ${ARCHIVE}" did not complete successfully: exit code: 22`
const buildx = status => `#7 0.41 curl: (22) The requested URL returned error: ${status}
#7 ERROR: ${STAGE_FAILED}
ERROR: failed to build: failed to solve: ${STAGE_FAILED}
##[group]Reference
builder-0a1b/builder-0a1b0/k3x9
##[endgroup]
##[group]Check build summary support
Build summary supported!
##[endgroup]
##[error]buildx failed with: ERROR: failed to build: failed to solve: ${STAGE_FAILED}`
const sccache = kind => `error: process didn't exit successfully: \`sccache rustc -vV\` (exit status: 2)
--- stderr
sccache: error: Server startup failed: cache storage failed to read: ${kind} at read => send http request

Context:
   url: https://cache.example.com/actions-cache/a1
   service: ghac

Source:
   error sending request for url (https://cache.example.com/actions-cache/a1): client error (Connect)

Run with SCCACHE_LOG=debug SCCACHE_NO_DAEMON=1 to get more information`
const RSYNC = `rsync: connection unexpectedly closed (0 bytes received so far) [sender]
rsync error: unexplained error (code 255) at io.c(232) [sender=3.2.7]`
const made = (target, depth = '') => `make${depth}: *** [Makefile:7: ${target}] Error 1`
const CURL = 'curl: (22) The requested URL returned error: 503'
const NINJA_STOPPED = 'ninja: build stopped: subcommand failed.'
const NO_SCCACHE = 'sccache: error: Timed out waiting for server startup'
const EXEC_FAILED = 'C:\\w\\kiln.csproj(12,5): error MSB3073: The command "gen.cmd" exited with code 1.'

test.each([
  ['two downloads of make', [CURL, made('a.zip'), CURL, made('b.zip')].join('\n')],
  ['two downloads of CMake', ['a', 'b'].map(name => download(transcript(ARCHIVE, 503)) + made(name)).join('\n')],
  ['a make inside a make', [CURL, made('a.zip', '[2]'), made('deps', '[1]'), made('all')].join('\n')],
  ['two compilers under ninja', `FAILED: a.o\n${NO_SCCACHE}\nFAILED: b.o\n${NO_SCCACHE}\n${NINJA_STOPPED}`],
  ['a ninja inside a ninja', `FAILED: sub.stamp\nFAILED: a.zip\n${CURL}\n${NINJA_STOPPED}\n${NINJA_STOPPED}`],
  ['an archive of FetchContent', fetched(transcript(ARCHIVE, 504))],
  ['a clone of FetchContent', clone(502) + GAVE_UP],
  ['ExternalProject', `${download(transcript(ARCHIVE, 503))}gmake: *** [Makefile:91: all] Error 2`],
  ['FetchContent under MSBuild', fetched(transcript(ARCHIVE, 504).replace(/ +(The .* error):/, 'CUSTOMBUILD : $1 :'))],
  ['a download of MSBuild', msbuild('503 (Service Unavailable)')],
  ["a stage of Docker's build action", buildx(503)],
  [
    "BuildKit's cache",
    'ERROR: failed to solve: error writing layer blob: failed to parse error response 502: <html>\n<head><title>Error</title></head>\n</html>'
  ],
  ['sccache', sccache('Unexpected (temporary)')],
  [
    'sccache under make',
    'sccache: error: Timed out waiting for server startup. Maybe the remote service is unreachable?\nRun with SCCACHE_LOG=debug to get more information\nmake: *** [kiln.o] Error 2'
  ],
  ['rsync to a secret host', `ssh: connect to host *** port 22: Connection timed out\n${RSYNC}`],
  ['scp', 'ssh: connect to host example.com port 22: Operation timed out\nscp: Connection closed'],
  ["SSH's greeting", 'Connection timed out during banner exchange\nConnection to 192.0.2.1 port 22 timed out'],
  ['an action that uses SSH', '2026/11/02 10:40:37 dial tcp ***:22: i/o timeout']
])('an outage that ended %s needs a re-run', async (_, output) => {
  expect(await judge(output, 'ssh deploy@example.com ./work')).toEqual(['infrastructure job'])
})

test('a rate limit under CMake is named as one', async () => {
  expect(await judge(fetched(transcript(ARCHIVE, 429)))).toEqual(['rate-limit job'])
})

test.each([
  ['a wrong address', fetched(transcript(ARCHIVE, 404))],
  ['a wrong address with a mirror that is down', fetched(transcript(ARCHIVE, 404), transcript(ARCHIVE, 503))],
  ['a wrong repository', clone(404) + GAVE_UP],
  ["the job's own server", fetched(transcript('http://files:8080/kiln.tar.gz', 500))],
  ['a compile error beside it', `${download(transcript(ARCHIVE, 503))}/w/a.cpp:4:9: error: unknown type\n${GAVE_UP}`],
  ['an error of the project after it', `${fetched(transcript(ARCHIVE, 503))}\nKeyError: stride`],
  [
    'a wrong hash after a retry',
    `The requested URL returned error: 503\n-- SHA256 hash does not match expected value\n${fetched('')}`
  ],
  ['a wrong hash with a mirror that is down', `-- Hash mismatch, removing...\n${fetched(transcript(ARCHIVE, 503))}`],
  [
    'a silent target beside a clone that was tried twice',
    `${clone(502).replace(/.*\n/, '$&$&')}${made('kiln')}\n${made('gen')}`
  ],
  [
    'a generator that fails beside a download',
    `${download(transcript(ARCHIVE, 503))}${made('kiln', '[1]')}\nKeyError: stride\n${made('gen', '[1]')}\n${made('all')}`
  ],
  [
    'a target that failed long before a download',
    `FAILED: gen.h\nKeyError: stride\n${'[1/9] Linking\n'.repeat(400)}FAILED: a.zip\n${CURL}\n${NINJA_STOPPED}`
  ],
  ['a silent check after a download', [CURL, made('a.zip'), made('check')].join('\n')],
  [
    'a failed command beside a download of MSBuild',
    msbuild('503 (Service Unavailable)').replace(/^C:/gm, `${EXEC_FAILED}\nC:`)
  ],
  [
    'a failed command after a retry of MSBuild',
    `kiln.csproj(9,5): warning MSB3924: Failed to download file "${ARCHIVE}". 503 (Service Unavailable).\n${EXEC_FAILED}`
  ],
  ['a stage after one that survived the error', buildx(503).replace('\n#7', '\n#7 DONE 0.5s\n#9 [4/4] RUN check\n#9')],
  ['a wrong address under MSBuild', msbuild('404 (Not Found)')],
  ["a wrong address in Docker's build action", buildx(404)],
  ['a cache that refuses its credentials', sccache('PermissionDenied (permanent)')],
  ['a warning of the cache', '##[warning]Failed to restore: Cache service responded with 503'],
  ['a test that prints the words', 'sccache: error: Timed out waiting for server startup\nAssertionError: 2 != 0'],
  ['a refused key', `deploy@example.com: Permission denied (publickey).\n${RSYNC}`],
  ['a closed port', `ssh: connect to host *** port 22: Connection refused\n${RSYNC}`],
  ["the job's own virtual machine", `ssh: connect to host guest port 22: Operation timed out\n${RSYNC}`],
  ['a remote command that hung', '2026/11/02 10:40:37 Run Command Timeout']
])('%s is no outage', async (_, output) => {
  expect(await judge(output)).toEqual(['unconfirmed job'])
})

test.each([
  ['docker run kiln', 'heating', 'infrastructure job'],
  ['ssh deploy@example.com ./restart', 'heating', 'unconfirmed job'],
  ['kubectl exec kiln -- ./check', 'heating', 'unconfirmed job'],
  ['./check-in-pod.sh', 'command terminated with exit code 137', 'unconfirmed job']
])('exit code 137 of %j after %j is %s', async (script, output, verdict) => {
  expect(await judge(output, script, 'Process completed with exit code 137.')).toEqual([verdict])
})

test.each([
  [4 * 60, 'hang job'],
  [20, 'unconfirmed job']
])('a job that was cancelled after %i minutes of silence is %s', async (minutes, verdict) => {
  const log = failedStep('Installing PHP', 'The operation was canceled.').replace(
    /^\S+(?= (?:##\[error|Cleaning))/gm,
    stamp => new Date(Date.parse(stamp) + minutes * 60_000).toISOString()
  )
  expect(verdicts(await triageText(log))).toEqual([verdict])
})
