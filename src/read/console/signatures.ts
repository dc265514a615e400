import type { Signature } from '../../model/config.ts'
import { DISK_FULL } from './disk-full.ts'
import { NO_GPU } from './no-gpu.ts'

export interface SignatureRow extends Signature {
  example: string
}

/** Errors that the change under test did not cause. The first row that matches a line names its cause. */
// prettier-ignore
export const SIGNATURES: readonly SignatureRow[] = [
  { cause: 'rate-limit', pattern: /\b429\b[ :(-]{1,4}(?:Client Error: )?Too Many Requests|Too Many Requests \(?(?:HTTP )?429\b/i, example: 'Response status code does not indicate success: 429 (Too Many Requests).' },
  { cause: 'rate-limit', pattern: /\b(?:HTTP(?:\/[\d.]+| error| response| status)?(?: code)?|returned error|status code|response code|responded with|successful HTTP response from .{1,300}, got|returned(?: status)?):? \(?429\b(?![.,]\d)/i, example: 'curl: (22) The requested URL returned error: 429' },
  { cause: 'rate-limit', pattern: /\bAPI rate limit exceeded|exceeded a secondary rate limit|HTTP Error 403: rate limit exceeded|403 Client Error: rate limit exceeded/i, example: 'API rate limit exceeded for installation ID 123456.' },
  { cause: 'rate-limit', pattern: /\btoomanyrequests: |reached your (?:unauthenticated )?pull rate limit/, example: 'Error response from daemon: toomanyrequests: You have reached your pull rate limit.' },
  { cause: 'rate-limit', pattern: /^npm (?:ERR!|error) code E429\b|ERR_PNPM_FETCH_429|too many 429 error responses/, example: 'npm ERR! code E429' },
  { cause: 'rate-limit', pattern: /An error occurred \((?:SlowDown|Throttling\w*|TooManyRequestsException|RequestLimitExceeded)\)|<Code>SlowDown<\/Code>|Please reduce your request rate/, example: 'An error occurred (SlowDown) when calling the GetObject operation: Please reduce your request rate.' },

  { cause: 'disk-full', pattern: DISK_FULL, example: "OSError: [Errno 28] No space left on device: 'build'" },
  { cause: 'disk-full', pattern: DISK_FULL, example: 'System.IO.IOException: There is not enough space on the disk.' },

  { cause: 'memory', pattern: /Killed signal terminated program|unable to execute command: Killed|\bOOMKilled\b/, example: 'c++: fatal error: Killed signal terminated program cc1plus' },

  { cause: 'runner-lost', pattern: /runner\b.{0,200} lost communication with the server|runner has received a shutdown signal|job was not acquired by Runner/, example: 'The self-hosted runner lost communication with the server.' },
  { cause: 'runner-lost', pattern: /hudson\.remoting\.(?:ChannelClosed|RequestAborted)Exception|AgentOfflineException|Agent went offline during the build/, example: 'ERROR: Agent went offline during the build' },

  { cause: 'no-gpu', pattern: NO_GPU, example: 'HIP error: no ROCm-capable device is detected' },

  { cause: 'network', pattern: /\b(?:500\b[ :(]{1,3}(?:Server Error: )?Internal Server Error|502\b[ :(]{1,3}(?:Server Error: )?Bad Gateway|503\b[ :(]{1,3}(?:Server Error: )?Service (?:Temporarily )?Unavailable|504\b[ :(]{1,3}(?:Server Error: )?Gateway Time-?out)/i, example: 'java.io.IOException: Error downloading zlib.tar.gz: GET returned 502 Bad Gateway' },
  { cause: 'network', pattern: /(?:returned error|Unexpected HTTP response|HTTP error|RPC failed; HTTP):? 50[0234]\b|\(HTTP 50[0234]\)|^npm (?:ERR!|error) code E50[0234]\b/i, example: "fatal: unable to access 'https://example.com/libs/': The requested URL returned error: 503" },
  { cause: 'network', pattern: /Could(?: not|n't) resolve (?:host|proxy)|Temporary failure (?:in name resolution|resolving)|Name or service not known|getaddrinfo (?:EAI_AGAIN|ENOTFOUND|failed)|No such host is known|dial tcp: lookup /i, example: 'curl: (6) Could not resolve host: github.com' },
  { cause: 'network', pattern: /curl: \((?:7|16|18|28|35|52|55|56|92)\) |RPC failed; curl |unexpected disconnect while reading|Failed to connect to \S+ port \d|status_string: "(?:Transferred a partial|Timeout was|Couldn't connect|Failure when|SSL connect)/, example: 'error: RPC failed; curl 56 Recv failure: Connection timed out' },
  { cause: 'network', pattern: /[Cc]onnection (?:reset by peer|timed out)|(?:\bcode:? '?|\b(?:read|write|connect|errno) |: )E(?:CONNRESET|(?:SOCKET)?TIMEDOUT|NETUNREACH)\b|Network is unreachable|TLS handshake timeout|\bi\/o timeout\b|Read timed out|socket hang up|Connection broken: |Could not connect to the endpoint URL|Client\.Timeout exceeded/, example: 'npm error code ECONNRESET' },
  { cause: 'network', pattern: /\bstatus code:? 50[0234]\b|successful HTTP response from .{1,300}, got 50[0234]\b|An error occurred \(50[0234]\) when calling/, example: 'fatal error: An error occurred (503) when calling the HeadObject operation: Service Unavailable' },
  { cause: 'network', pattern: /INTERNAL_ERROR; received from peer|^error connecting to \S+$|Failed to make request after \d+ attempts: Request timeout/, example: 'error connecting to api.github.com' },
  { cause: 'network', pattern: /Server returned HTTP response code: 50[0234]\b|java\.net\.(?:UnknownHostException: \S+\.\S|SocketException: (?:Connection reset|Unexpected end of file)|SocketTimeoutException: [Cc]onnect timed out)|Downloading from \S+ failed: timeout|Remote host terminated the handshake|Premature end of Content-Length/, example: 'Exception in thread "main" java.io.IOException: Server returned HTTP response code: 503 for URL: https://example.com/gradle-8.5-bin.zip' },
  { cause: 'network', pattern: /We couldn't connect to '?https?:|LocalEntryNotFoundError: (?:An error happened|Connection error)|\bIncompleteRead\(\d|RemoteDisconnected|Remote end closed connection|ContentTooShortError|CondaHTTPError: HTTP (?:000|50[0234])/, example: "OSError: We couldn't connect to 'https://example.com' to load this file" },
  { cause: 'network', pattern: /(?:Get|Head|read) "https:\S{1,600}": (?:unexpected )?EOF|http2: (?:server sent GOAWAY|client connection lost)|unexpected (?:HTTP )?status.{0,400}: 5(?:0[0234]|2\d)\b|File has unexpected size .{0,60}Mirror sync|^(?:E: Failed to fetch|Err:\d+) .{1,600}(?:Connection failed|Could not connect|Unable to connect|\b50[0234] {2}\w)|GnuTLS recv error/, example: 'go: example.com/kiln@v1.2.0: Get "https://example.com/kiln/@v/v1.2.0.zip": unexpected EOF' },
  { cause: 'network', pattern: /too many 50[0234] error responses|CondaHTTPError: HTTP 52\d|ERR_PNPM_FETCH_5[02]\d|^npm (?:ERR!|error) code ERR_SOCKET_TIMEOUT|The HTTP request to '.{1,600}' has timed out after|<Net::(?:Open|Read)Timeout\b.{0,200}\(https:/, example: "error : The HTTP request to 'GET https://example.com/kiln.nupkg' has timed out after 100000ms." },
  { cause: 'network', pattern: /(?:^|[[(]\d\d?[\])]:? )(?:Timeout was reached|Could(?: not|n't) connect to server|Transferred a partial|SSL connect error|Server returned nothing|Failure when receiving|Failed sending data|Stream error in the HTTP|Error in the HTTP2 framing layer)|curl error (?:7|18|28|35|52|56|92) while downloading|wget: unable to resolve host/, example: '  [28] Timeout was reached (Operation too slow)' },
  { cause: 'network', pattern: /error sending request for url \S{1,600}: (?:operation timed out|connection closed before|connection error)|^ +(?:╰─▶|Caused by:) (?:operation timed out|connection closed before message completed)$|(?:Get|Head) "https:\S{1,600}": context deadline exceeded/, example: 'error: error sending request for url (https://example.com/rust.toml): operation timed out' },
  { cause: 'network', pattern: /unable to access 'https:\S{1,600}': (?:gnutls_handshake\(\) failed: (?:The TLS connection was non|Error in the pull)|(?:Recv|Send) failure|OpenSSL SSL_(?:read|connect)|Empty reply from server|Operation timed out|HTTP\/2 stream)|Could not transfer (?:artifact|metadata) .{1,900}(?:: Connection reset|[Cc]onnect timed out|failed to respond)/, example: "fatal: unable to access 'https://example.com/libs/': Recv failure: Connection was reset" },
  { cause: 'network', pattern: /^Failed to download archive '\S{1,600}' after \d+ attempts|^Failed to resolve action download info\. Error: (?:Service Unavailable|Internal Server Error|Bad Gateway|Gateway Time|The operation was canceled)/, example: 'Failed to resolve action download info. Error: Service Unavailable' },

  { cause: 'container', pattern: /Docker (?:network create|start|create) fail(?:ed)? with exit code|Cannot connect to the Docker daemon|trying to connect to the docker (?:API|daemon)|daemon: cannot (?:remove|kill|stop) container|Failed to initialize (?:\S+ service )?container/i, example: 'Error: Docker network create failed with exit code 1' },
  { cause: 'container', pattern: /error gathering device information while adding custom device|could not select device driver|failed to create shim task: (?!OCI runtime create failed: .*exec)/, example: 'docker: Error response from daemon: error gathering device information while adding custom device "/dev/kfd": no such file or directory' }
]
