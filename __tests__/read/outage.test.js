import { failedStep, triageText, verdicts } from '../support/triage.js'

const judge = async lines => verdicts(await triageText(failedStep(lines)))

test.each([
  [
    'Gradle',
    'rate-limit',
    "   > Could not GET 'https://example.com/b.pom'. Received status code 429 from server\n\n* Try:\n> Run with --stacktrace\nBUILD FAILED in 12s"
  ],
  [
    'git over ssh',
    'infrastructure',
    'ssh: connect to host example.com port 22: Connection timed out\nfatal: Could not read from remote repository.\n\nPlease make sure you have the correct access rights\nand the repository exists.'
  ],
  [
    'npm',
    'rate-limit',
    'npm error code E429\nnpm error 429 Too Many Requests - GET https://example.com/left-pad\nnpm error A complete log of this run can be found in: /x.log'
  ],
  [
    'pip',
    'rate-limit',
    "ERROR: Could not install packages due to an OSError: Max retries exceeded (Caused by ResponseError('too many 429 error responses'))\n\n[notice] A new release of pip is available"
  ],
  [
    'Docker',
    'rate-limit',
    "docker: Error response from daemon: toomanyrequests: You have reached your pull rate limit.\nSee 'docker run --help'."
  ],
  [
    'NuGet',
    'rate-limit',
    'error NU1301: Unable to load the service index.\n  Response status code does not indicate success: 429 (Too Many Requests).'
  ],
  [
    'curl into tar',
    'rate-limit',
    'curl: (22) The requested URL returned error: 429\ngzip: stdin: unexpected end of file\ntar: Child returned status 1\ntar: Error is not recoverable: exiting now'
  ],
  [
    'a script',
    'rate-limit',
    'Traceback (most recent call last):\n  File "fetch.py", line 3, in <module>\n    get()\nurllib.error.HTTPError: HTTP Error 429: Too Many Requests'
  ],
  [
    'git',
    'infrastructure',
    'error: RPC failed; curl 56 Recv failure: Connection timed out\nfatal: early EOF\nfatal: fetch-pack: invalid index-pack output'
  ],
  [
    'pip with no DNS',
    'infrastructure',
    "WARNING: Retrying (Retry(total=0, connect=None)) after connection broken by 'Temporary failure in name resolution'\nERROR: Could not find a version that satisfies the requirement numpy (from versions: none)\nERROR: No matching distribution found for numpy"
  ],
  [
    'a compiler',
    'infrastructure',
    '/w/a.cpp:9:1: fatal error: error writing to /tmp/cc1.s: No space left on device\nninja: build stopped: subcommand failed.'
  ],
  [
    'CMake',
    'infrastructure',
    'CMake Error at download.cmake:170 (message):\n  Each download failed!\n\n    status_code: 18\n    status_string: "Transferred a partial file"'
  ],
  [
    'a Docker build',
    'infrastructure',
    '#8 3.1 E: Failed to fetch http://deb.example.com/a.deb  Connection failed [IP: 192.0.2.1 80]\n#8 3.1 E: Unable to fetch some archives, maybe run apt-get update\n#8 ERROR: process "/bin/sh -c apt-get install a" did not complete successfully: exit code: 100\n------\n > [2/3] RUN apt-get install a:\n3.1 E: Unable to fetch some archives, maybe run apt-get update\n------\nDockerfile:2\n--------------------\n   1 |     FROM debian\n   2 | >>> RUN apt-get install a\n   3 |     RUN make check || echo failed\n--------------------\nERROR: failed to solve: process "/bin/sh -c apt-get install a" did not complete successfully: exit code: 100'
  ],
  [
    'the pull of a base image',
    'rate-limit',
    '#3 ERROR: failed to copy: unexpected status code https://registry.example.com/v2/a: 429 Too Many Requests\n------\n > [internal] load metadata for a:\n------\nDockerfile:1\nERROR: failed to solve: a: failed to resolve source metadata: unexpected status code https://registry.example.com/v2/a: 429 Too Many Requests'
  ],
  [
    "Gradle's wrapper",
    'infrastructure',
    'Downloading https://example.com/gradle-8.5-bin.zip\nException in thread "main" java.net.SocketException: Connection reset\n\tat org.gradle.wrapper.Download.download(Download.java:67)'
  ],
  [
    "Go's module fetch",
    'infrastructure',
    'go: downloading example.com/testify v1.0.0\ncart.go:4:2: example.com/assert@v1.0.0: Get "https://example.com/assert/@v/v1.0.0.zip": read tcp 10.1.0.8:5->192.0.2.1:443: read: connection reset by peer'
  ],
  [
    "a model's download",
    'infrastructure',
    "Traceback (most recent call last):\n  File \"a.py\", line 3, in <module>\n    load()\nOSError: We couldn't connect to 'https://example.com' to load this file\nCheckout your internet connection\n+ echo 'cleaning the workspace'\ncleaning the workspace"
  ],
  [
    'Bazel',
    'infrastructure',
    'ERROR: fetching zlib: GET returned 502 Bad Gateway\nINFO: Elapsed time: 3s\nFAILED: Build did NOT complete successfully\nsccache: fatal error: Permission denied'
  ]
])('an outage that ended %s is %s', async (_, verdict, lines) => {
  expect(await judge(lines)).toEqual([`${verdict} job`])
})

test.each([
  [
    'a 429 that was retried',
    'curl: (22) The requested URL returned error: 429\nWarning: Problem : HTTP error. Will retry in 1 seconds.\nchecksum mismatch'
  ],
  ['a 429 before a real error', 'Unexpected HTTP response: 429\nDownloaded on the second try\nKeyError: stride'],
  ['a warning alone', '##[warning]Failed to download action. Error: 429 (Too Many Requests).'],
  ['a 404', 'ERROR: HTTP error 404 while getting https://example.com/rocm.tar.gz'],
  [
    'a 404 after a 503',
    'curl: (22) The requested URL returned error: 503\ncurl: (22) The requested URL returned error: 404\nerror: failed to download'
  ],
  ['the number 429', '[429/5120] Linking\nwrote 429 files\nerror at line 429'],
  ['an assertion', 'AssertionError: expected 200, got 429 Too Many Requests'],
  ["the job's own server", "curl: (7) Failed to connect to localhost port 8080: Couldn't connect to server"],
  [
    'an image that does not exist',
    'Error response from daemon: manifest unknown\n##[error]Docker pull failed with exit code 1'
  ],
  [
    'a GPU fault',
    'Memory access fault by GPU node-6 (Agent handle: 0x55e114d69be0)\nHW Exception by GPU node-4 reason :GPU Hang'
  ],
  ['a compile error about an errno', "/w/a.c:4:9: error: 'ETIMEDOUT' was not declared in this scope"],
  ['a diff of source', '-  if(rc<0){\n     if (errno == ENOSPC)\n       return -1;'],
  [
    "npm's own error after a retry",
    'npm http fetch attempt 1 failed: ECONNRESET\nnpm error code ERESOLVE\nnpm error Found: react@19.0.0'
  ],
  ['a server that has just crashed', 'Segmentation fault (core dumped)\ncurl: (52) Empty reply from server'],
  ['a service by its name', 'curl: (6) Could not resolve host: api'],
  ["a container's address", 'dial tcp 172.18.0.2:5432: i/o timeout'],
  [
    'an error after the job started a service',
    ' Container app-api-1  Started\ncurl: (22) The requested URL returned error: 500'
  ],
  ['memory on the GPU', 'hipErrorOutOfMemory'],
  ['a compile error beside an outage', "/w/a.cpp:4:9: error: unknown type name 'T'\nsccache: Connection reset by peer"]
])('%s is no outage', async (_, lines) => {
  expect(await judge(lines)).toEqual(['unconfirmed job'])
})

test("a test's own words are no outage", async () => {
  expect(await judge('--- FAIL: TestRetry (0.01s)\n    client_test.go:9: HTTP 429 Too Many Requests')).toEqual([
    'unconfirmed TestRetry'
  ])
})

test.each([
  ['http://api:8080/orders', 'unconfirmed job'],
  ['https://example.com/a.zip', 'infrastructure job']
])('an error that names no host is judged by the script, which calls %s', async (url, verdict) => {
  const log = failedStep(' Container app-api-1  Started\ncurl: (22) The requested URL returned error: 500')
  expect(verdicts(await triageText(log.replaceAll('./work.sh', `curl ${url}`)))).toEqual([verdict])
})

test("an outage in a step's script is not in its output", async () => {
  const log = failedStep('wrong').replace('shell: bash', 'echo "No space left on device"')
  expect(verdicts(await triageText(log))).toEqual(['unconfirmed job'])
})

test('an outage long before the end did not end the step', async () => {
  const log = failedStep('curl: (6) Could not resolve host: example.com').replace(
    /^.{11}\d\d(?=.*(?:##\[error|Cleaning))/gm,
    day => `${day.slice(0, 11)}23`
  )
  expect(verdicts(await triageText(log))).toEqual(['unconfirmed job'])
})

test('a runner that was shut down, and a process that was killed, are infrastructure', async () => {
  const running = '[==========] Running 2 tests from 1 test suite.\n[ RUN      ] Kiln.Heats'
  expect(verdicts(await triageText(failedStep(running, 'The runner has received a shutdown signal.')))).toEqual([
    'infrastructure job'
  ])
  expect(verdicts(await triageText(failedStep('Killed', 'Process completed with exit code 137.')))).toEqual([
    'infrastructure job'
  ])
  expect(verdicts(await triageText(failedStep(running, 'Process completed with exit code 137.')))).toEqual([
    'unconfirmed Kiln.Heats'
  ])
})
