import { hostsIn, isLocalHost } from '../console/hosts.ts'

/** Commands that start a service which outlives them. */
const STARTS_SERVICE =
  /\bdocker[ -]compose\b.{0,200}\b(?:up|run|start)\b|\b(?:docker|podman) run\b.{0,300} (?:-d\b|--detach)|\bport-forward\b|\b(?:nohup|minikube start|kind create)\b|[^&]&$/
const SERVICE_STARTED =
  /^(?:##\[group\]Starting \S+ service container| {0,4}(?:\S )?Container \S+ +Started|Creating \S+_\d+ +\.\.\. done|Attaching to \S)/
/** These talk to registries, even where they do not name the host. */
const DOWNLOADER =
  /\b(?:npm|pnpm|yarn|pip|apt|conda|cargo|nuget|git|RPC failed|daemon|registry|download\w*|API rate)\b/i

/** A server that the step's own program started gives these too, when it crashes or hangs. */
const LOST_CONNECTION =
  /connection (?:reset|timed out)|E(?:CONNRESET|(?:SOCKET)?TIMEDOUT)|socket hang up|Read timed out|i\/o timeout|Remote ?(?:end closed|Disconnected)/i

/** The runner has masked the host, which so comes from the repository's secrets and not from the change. */
const SSH_TO_SECRET_HOST = /\b(?:ssh: connect to host|Connection to) \*\*\* port |\bdial tcp \*\*\*:22: /

/** Knows whether a job has started services. An error from one of those may be the change's fault, and is no outage. */
export class JobServices {
  private started = false

  readScript(line: string): void {
    this.started ||= STARTS_SERVICE.test(line)
  }

  read(line: string): void {
    this.started ||= SERVICE_STARTED.test(line)
  }

  /** Whether a network error may come from the job itself. The nearest lines that name a host decide. */
  mayHaveCaused(error: string, nearby: readonly string[], script: readonly string[]): boolean {
    const hosts = [[error], nearby].map(hostsIn).find(named => named.length > 0)
    if (hosts) return hosts.every(isLocalHost)
    if (DOWNLOADER.test(error) || nearby.some(line => SSH_TO_SECRET_HOST.test(line))) return false
    const inScript = hostsIn(script)
    if (inScript.length > 0) return inScript.some(isLocalHost)
    const mayBeOwnProgram = script.length > 0 && ![...nearby, ...script].some(line => DOWNLOADER.test(line))
    return this.started || (mayBeOwnProgram && LOST_CONNECTION.test(error))
  }
}
