import type { Signature } from '../../model/config.ts'
import { anyOf } from '../../text/any-of.ts'
import { DISK_FULL } from './disk-full.ts'
import { NO_GPU } from './no-gpu.ts'

export interface SignatureRow extends Signature {
  example: string
}

/** Errors that the change under test did not cause. The first row that matches a line names its cause. */
// prettier-ignore
export const SIGNATURES: readonly SignatureRow[] = [
  { cause: 'rate-limit', pattern: /\b429\b[ :(-]{1,4}(?:Client Error: )?Too Many Requests|Too Many Requests \(?(?:HTTP )?429\b/i, example: 'Response status code does not indicate success: 429 (Too Many Requests).' },
  { cause: 'rate-limit', pattern: anyOf({ before: /\b/, after: /:? \(?429\b(?![.,]\d)/, flags: 'i' }, [
    [/HTTP(?:\/[\d.]+| error| response| status)?(?: code)?/, 'Unexpected HTTP response: 429'],
    [/returned error ?|status code|response code|responded with/, 'Request failed with status code 429'],
    [/successful HTTP response from .{1,300}, got/, 'failed to get successful HTTP response from `https://example.com`, got 429'],
    [/returned(?: status)?/, 'GET returned 429']
  ]), example: 'curl: (22) The requested URL returned error: 429' },
  { cause: 'rate-limit', pattern: /\bAPI rate limit exceeded|exceeded a secondary rate limit|HTTP Error 403: rate limit exceeded|403 Client Error: rate limit exceeded/i, example: 'API rate limit exceeded for installation ID 123456.' },
  { cause: 'rate-limit', pattern: /\btoomanyrequests: |reached your (?:unauthenticated )?pull rate limit/, example: 'Error response from daemon: toomanyrequests: You have reached your pull rate limit.' },
  { cause: 'rate-limit', pattern: /^npm (?:ERR!|error) code E429\b|ERR_PNPM_FETCH_429|too many 429 error responses/, example: 'npm ERR! code E429' },
  { cause: 'rate-limit', pattern: /An error occurred \((?:SlowDown|Throttling\w*|TooManyRequestsException|RequestLimitExceeded)\)|<Code>SlowDown<\/Code>|Please reduce your request rate/, example: 'An error occurred (SlowDown) when calling the GetObject operation: Please reduce your request rate.' },

  { cause: 'disk-full', pattern: DISK_FULL, example: "OSError: [Errno 28] No space left on device: 'build'" },

  { cause: 'memory', pattern: /Killed signal terminated program|unable to execute command: Killed|\bOOMKilled\b/, example: 'c++: fatal error: Killed signal terminated program cc1plus' },

  { cause: 'runner-lost', pattern: /runner\b.{0,200} lost communication with the server|runner has received a shutdown signal|job was not acquired by Runner/, example: 'The self-hosted runner lost communication with the server.' },
  { cause: 'runner-lost', pattern: /hudson\.remoting\.(?:ChannelClosed|RequestAborted)Exception|AgentOfflineException|Agent went offline during the build/, example: 'ERROR: Agent went offline during the build' },

  { cause: 'no-gpu', pattern: NO_GPU, example: 'HIP error: no ROCm-capable device is detected' },

  { cause: 'network', pattern: anyOf({ before: /\b/, flags: 'i' }, [
    [/500\b[ :(]{1,3}(?:Server Error: )?Internal Server Error/, 'HTTP Error 500: Internal Server Error'],
    [/502\b[ :(]{1,3}(?:Server Error: )?Bad Gateway/, 'GET returned 502 Bad Gateway'],
    [/503\b[ :(]{1,3}(?:Server Error: )?Service (?:Temporarily )?Unavailable/, '503 Server Error: Service Unavailable for url'],
    [/504\b[ :(]{1,3}(?:Server Error: )?Gateway Time-?out/, '504 Gateway Time-out']
  ]), example: 'java.io.IOException: Error downloading zlib.tar.gz: GET returned 502 Bad Gateway' },
  { cause: 'network', pattern: /(?:returned error ?|Unexpected HTTP response|HTTP error|RPC failed; HTTP):? 50[0234]\b|\(HTTP 50[0234]\)|^npm (?:ERR!|error) code E50[0234]\b/i, example: "fatal: unable to access 'https://example.com/libs/': The requested URL returned error: 503" },
  { cause: 'network', pattern: /Could(?: not|n't) resolve (?:host|proxy)/i, example: 'curl: (6) Could not resolve host: github.com' },
  { cause: 'network', pattern: /Temporary failure (?:in name resolution|resolving)|Name or service not known/i, example: "Temporary failure resolving 'example.com'" },
  { cause: 'network', pattern: /getaddrinfo (?:EAI_AGAIN|ENOTFOUND|failed)|No such host is known/i, example: 'Error: getaddrinfo EAI_AGAIN example.com' },
  { cause: 'network', pattern: /dial tcp: lookup /i, example: 'dial tcp: lookup example.com: no such host' },
  { cause: 'network', pattern: /curl: \((?:7|16|18|28|35|52|55|56|92)\) /, example: 'curl: (28) Operation too slow' },
  { cause: 'network', pattern: /RPC failed; curl /, example: 'error: RPC failed; curl 56 Recv failure: Connection timed out' },
  { cause: 'network', pattern: /unexpected disconnect while reading/, example: 'fetch-pack: unexpected disconnect while reading sideband packet' },
  { cause: 'network', pattern: /Failed to connect to \S+ port \d/, example: 'Failed to connect to example.com port 443 after 130 ms' },
  { cause: 'network', pattern: /status_string: "(?:Transferred a partial|Timeout was|Couldn't connect|Failure when|SSL connect)/, example: '  status_string: "Timeout was reached"' },
  { cause: 'network', pattern: /[Cc]onnection (?:reset by peer|timed out)/, example: 'Download of https://example.com/kiln.zip failed: Connection reset by peer' },
  { cause: 'network', pattern: /(?:\bcode:? '?|\b(?:read|write|connect|errno) |: )E(?:CONNRESET|(?:SOCKET)?TIMEDOUT|NETUNREACH)\b/, example: 'npm error code ECONNRESET' },
  { cause: 'network', pattern: /Network is unreachable/, example: 'OSError: [Errno 101] Network is unreachable' },
  { cause: 'network', pattern: /TLS handshake timeout|\bi\/o timeout\b|Read timed out/, example: 'net/http: TLS handshake timeout' },
  { cause: 'network', pattern: /socket hang up|Connection broken: /, example: 'request to https://example.com/kiln failed, reason: socket hang up' },
  { cause: 'network', pattern: /Could not connect to the endpoint URL|Client\.Timeout exceeded/, example: 'Could not connect to the endpoint URL: "https://example.com/kiln"' },
  { cause: 'network', pattern: /\bstatus code:? 50[0234]\b|successful HTTP response from .{1,300}, got 50[0234]\b|An error occurred \(50[0234]\) when calling/, example: 'fatal error: An error occurred (503) when calling the HeadObject operation: Service Unavailable' },
  { cause: 'network', pattern: /INTERNAL_ERROR; received from peer|^error connecting to \S+$|Failed to make request after \d+ attempts: Request timeout/, example: 'error connecting to api.github.com' },
  { cause: 'network', pattern: /Server returned HTTP response code: 50[0234]\b/, example: 'Exception in thread "main" java.io.IOException: Server returned HTTP response code: 503 for URL: https://example.com/gradle-8.5-bin.zip' },
  { cause: 'network', pattern: /java\.net\.(?:UnknownHostException: \S+\.\S|SocketException: (?:Connection reset|Unexpected end of file)|SocketTimeoutException: [Cc]onnect timed out)/, example: 'java.net.UnknownHostException: example.com' },
  { cause: 'network', pattern: /Downloading from \S+ failed: timeout/, example: 'Downloading from https://example.com/kiln.zip failed: timeout' },
  { cause: 'network', pattern: /Remote host terminated the handshake|Premature end of Content-Length/, example: 'javax.net.ssl.SSLHandshakeException: Remote host terminated the handshake' },
  { cause: 'network', pattern: /We couldn't connect to '?https?:|LocalEntryNotFoundError: (?:An error happened|Connection error)/, example: "OSError: We couldn't connect to 'https://example.com' to load this file" },
  { cause: 'network', pattern: /\bIncompleteRead\(\d|RemoteDisconnected|Remote end closed connection|ContentTooShortError/, example: 'http.client.IncompleteRead: IncompleteRead(512 bytes read)' },
  { cause: 'network', pattern: /CondaHTTPError: HTTP (?:000|50[0234]|52\d)/, example: 'CondaHTTPError: HTTP 000 CONNECTION FAILED for url <https://example.com/repodata.json>' },
  { cause: 'network', pattern: /(?:Get|Head|read) "https:\S{1,600}": (?:unexpected )?EOF/, example: 'go: example.com/kiln@v1.2.0: Get "https://example.com/kiln/@v/v1.2.0.zip": unexpected EOF' },
  { cause: 'network', pattern: /http2: (?:server sent GOAWAY|client connection lost)/, example: 'http2: server sent GOAWAY and closed the connection' },
  { cause: 'network', pattern: /unexpected (?:HTTP )?status.{0,400}: 5(?:0[0234]|2\d)\b/, example: 'received unexpected HTTP status: 503' },
  { cause: 'network', pattern: /File has unexpected size .{0,60}Mirror sync/, example: 'File has unexpected size (512 != 640). Mirror sync in progress?' },
  { cause: 'network', pattern: /^(?:E: Failed to fetch|Err:\d+) .{1,600}(?:Connection failed|Could not connect|Unable to connect|\b50[0234] {2}\w)/, example: 'E: Failed to fetch http://example.com/kiln.deb  Connection failed' },
  { cause: 'network', pattern: /GnuTLS recv error/, example: 'GnuTLS recv error (-110): The TLS connection was non-properly terminated.' },
  { cause: 'network', pattern: /too many 50[0234] error responses|ERR_PNPM_FETCH_5[02]\d/, example: "ResponseError('too many 503 error responses')" },
  { cause: 'network', pattern: /^npm (?:ERR!|error) code ERR_SOCKET_TIMEOUT/, example: 'npm error code ERR_SOCKET_TIMEOUT' },
  { cause: 'network', pattern: /The HTTP request to '.{1,600}' has timed out after/, example: "error : The HTTP request to 'GET https://example.com/kiln.nupkg' has timed out after 100000ms." },
  { cause: 'network', pattern: /<Net::(?:Open|Read)Timeout\b.{0,200}\(https:/, example: 'Gem::RemoteFetcher::FetchError #<Net::OpenTimeout: execution expired> (https://example.com/specs.gz)' },
  { cause: 'network', pattern: anyOf({ before: /(?:^|[[(]\d\d?[\])]:? )/ }, [
    [/Timeout was reached/, '[28] Timeout was reached'],
    [/Could(?: not|n't) connect to server/, "curl: (7) Couldn't connect to server"],
    [/Transferred a partial/, '[18] Transferred a partial file'],
    [/SSL connect error/, '[35] SSL connect error'],
    [/Server returned nothing/, '[52] Server returned nothing'],
    [/Failure when receiving|Failed sending data/, '[56] Failure when receiving data from the peer'],
    [/Stream error in the HTTP|Error in the HTTP2 framing layer/, '[92] Stream error in the HTTP/2 framing layer']
  ]), example: '  [28] Timeout was reached (Operation too slow)' },
  { cause: 'network', pattern: /curl error (?:7|18|28|35|52|56|92) while downloading/, example: 'curl error 28 while downloading https://example.com/packages.json' },
  { cause: 'network', pattern: /wget: unable to resolve host/, example: "wget: unable to resolve host address 'example.com'" },
  { cause: 'network', pattern: /error sending request for url \S{1,600}: (?:operation timed out|connection closed before|connection error)/, example: 'error: error sending request for url (https://example.com/rust.toml): operation timed out' },
  { cause: 'network', pattern: /^ +(?:╰─▶|Caused by:) (?:operation timed out|connection closed before message completed)$/, example: '  Caused by: operation timed out' },
  { cause: 'network', pattern: /(?:Get|Head) "https:\S{1,600}": context deadline exceeded/, example: 'Error response from daemon: Get "https://example.com/v2/": context deadline exceeded' },
  { cause: 'network', pattern: anyOf({ before: /unable to access 'https:\S{1,600}': / }, [
    [/gnutls_handshake\(\) failed: (?:The TLS connection was non|Error in the pull)/, "unable to access 'https://example.com/': gnutls_handshake() failed: Error in the pull function."],
    [/(?:Recv|Send) failure/, "unable to access 'https://example.com/': Send failure: Broken pipe"],
    [/OpenSSL SSL_(?:read|connect)/, "unable to access 'https://example.com/': OpenSSL SSL_read: Connection was reset"],
    [/Empty reply from server|Operation timed out/, "unable to access 'https://example.com/': Empty reply from server"],
    [/HTTP\/2 stream/, "unable to access 'https://example.com/': HTTP/2 stream 1 was not closed cleanly"]
  ]), example: "fatal: unable to access 'https://example.com/libs/': Recv failure: Connection was reset" },
  { cause: 'network', pattern: /Could not transfer (?:artifact|metadata) .{1,900}(?:: Connection reset|[Cc]onnect timed out|failed to respond)/, example: 'Could not transfer artifact post:sorter:jar:1.0 from/to central (https://example.com/maven2): Connection reset' },
  { cause: 'network', pattern: /^Failed to download archive '\S{1,600}' after \d+ attempts/, example: "Failed to download archive 'https://example.com/kiln.tar.gz' after 3 attempts." },
  { cause: 'network', pattern: /^Failed to resolve action download info\. Error: (?:Service Unavailable|Internal Server Error|Bad Gateway|Gateway Time|The operation was canceled)/, example: 'Failed to resolve action download info. Error: Service Unavailable' },
  { cause: 'network', pattern: /\bssh: connect to host \S+ port \S+: Operation timed out|Error: Timed out while waiting for handshake/, example: 'ssh: connect to host example.com port 22: Operation timed out' },
  { cause: 'network', pattern: anyOf([
    [/Cache service responded with 50[0234]\b/, 'getCacheEntry failed: Cache service responded with 503'],
    [/Request timeout: \/\S{0,200}(?:_apis\/artifactcache|twirp\/github\.actions)/, 'Request timeout: /a1/_apis/artifactcache/cache'],
    [/error writing layer blob: .{0,600}(?:use of closed network connection|read on closed response body)/, 'error writing layer blob: Patch "https://example.com/7": http: read on closed response body'],
    [/failed to parse error response 50[0234]\b/, 'error writing layer blob: failed to parse error response 502: <html>'],
    [/sccache: error: (?:Timed out waiting for server startup|Server startup failed: .{0,80}\(temporary\))/, 'sccache: error: Timed out waiting for server startup']
  ]), example: 'Error: getCacheEntry failed: Cache service responded with 503' },

  { cause: 'container', pattern: /Docker (?:network create|start|create) fail(?:ed)? with exit code/i, example: 'Error: Docker network create failed with exit code 1' },
  { cause: 'container', pattern: /Cannot connect to the Docker daemon|trying to connect to the docker (?:API|daemon)/i, example: 'Cannot connect to the Docker daemon. Is the docker daemon running?' },
  { cause: 'container', pattern: /daemon: cannot (?:remove|kill|stop) container/i, example: 'Error response from daemon: cannot remove container "db"' },
  { cause: 'container', pattern: /Failed to initialize (?:\S+ service )?container/i, example: 'Failed to initialize container postgres:16' },
  { cause: 'container', pattern: /error gathering device information while adding custom device|could not select device driver|failed to create shim task: (?!OCI runtime create failed: .*exec)/, example: 'docker: Error response from daemon: error gathering device information while adding custom device "/dev/kfd": no such file or directory' }
]
