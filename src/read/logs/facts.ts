import type { FactRow, Facts } from '../../model/reading.ts'
import { clip } from '../../text/phrases.ts'
import { redact } from '../../text/redact.ts'
import { startingWithAny } from '../../text/any-of.ts'
import { detach } from '../console/lines.ts'
import { PROFILES } from '../profiles/index.ts'

const tool =
  (name: string) =>
  ({ tools }: Facts, version: string): void =>
    void (tools[name] ??= version)

/** What a log says of its host and tools. Each pattern is anchored at the line's start. */
// prettier-ignore
export const FACTS: readonly FactRow[] = [
  { pattern: /^Runner name: '(.+)'/, note: (facts, name) => (facts.runner ??= name), example: "Runner name: 'CS-LAB-DT11'" },
  { pattern: /^(?:Running on|Building remotely on) (\S+) (?:\(.*\) )?in /, note: (facts, name) => (facts.runner ??= name), example: 'Running on rocm-node-12 in /var/jenkins/workspace/ci' },
  { pattern: /^\[ARC metadata\].{0,200}?\bnode=(\S+)/, note: (facts, node) => (facts.node ??= node), example: '[ARC metadata] node=gpu90a7' },
  { pattern: /^\| NVIDIA-SMI .{0,40}Driver Version: ([\d.]+)/, note: ({ traits }, version) => (traits.driver ??= version), example: '| NVIDIA-SMI 535.54.03    Driver Version: 535.54.03    CUDA Version: 12.2 |' },
  { pattern: /^(?:\[[\w -]{1,40}\] )?-- The (\w+) compiler identification is (\w+ [\d.]+)/, note: (facts, language, version) => tool(`${language} compiler`)(facts, version), example: '-- The HIP compiler identification is Clang 22.0.0' },
  { pattern: /^(?:AMD |Apple |Ubuntu |Debian )?(clang|cmake|ctest|HIP|ROCm|go) version:? (?:go)?(\d[\w.-]*)/, note: (facts, name, version) => tool(name)(facts, version), example: 'AMD clang version 22.0.0git' },
  { pattern: /^(gcc|g\+\+) \(.{1,80}\) (\d[\d.]*)/, note: (facts, name, version) => tool(name)(facts, version), example: 'g++ (Debian 12.2.0-14) 12.2.0' },
  { pattern: /^platform \w+ -- Python ([\d.]+), pytest-([\d.]+)/, note: (facts, python, pytest) => [tool('Python')(facts, python), tool('pytest')(facts, pytest)], example: 'platform linux -- Python 3.11.2, pytest-7.2.1, pluggy-1.0.0' },
  { pattern: /^(rustc|node:) (v?\d+\.\d+\.\d+)/, note: (facts, name, version) => tool(name.replace(':', ''))(facts, version), example: 'rustc 1.95.0 (59807616e 2026-04-14)' },
  { pattern: /^Image Release: \S+\/releases\/tag\/\S*?(\d{8}[\d.]*)/, note: tool('runner image'), example: 'Image Release: https://github.com/actions/runner-images/releases/tag/ubuntu24%2F20250105.1' },
  { pattern: /^\[command\].{1,200} fetch .{0,400}\+([\da-f]{40}):refs\/remotes\/pull\/\d+\/merge$/, note: (facts, sha) => (facts.mergeCommit ??= sha), example: '[command]/usr/bin/git -c protocol.version=2 fetch --no-tags --depth=1 origin +5d1c0b7e9a3f42c68e07b1d4a9f3c2e8b6a70d15:refs/remotes/pull/77/merge' },
  { pattern: /^Artifact .{1,400}Artifact ID (?:is )?(\d+)/, note: ({ artifactIds }, id) => artifactIds.push(Number(id)), example: 'Artifact junit has been successfully uploaded! Final size is 4290 bytes. Artifact ID is 8999' },
  ...PROFILES.flatMap(profile => profile.facts)
]

/** actions/checkout names a repository as it starts, and at its end asks git for the commit, which is the next line. */
const CHECKOUT_START = /^Syncing repository: ([\w.-]{1,100}\/[\w.-]{1,100})$/
const CHECKOUT_END = /^\[command\].{1,200} log -1 "?--format='?%H/

const ANY_FACT = startingWithAny([...FACTS.map(({ pattern }) => pattern), CHECKOUT_START, CHECKOUT_END])
/** Users' host patterns are tried on this many lines at a log's start. */
const HOST_LINES = 500

export class FactReader {
  private readonly facts: Facts = { traits: {}, tools: {}, artifactIds: [] }
  private lines = 0
  private configuredNode: string | undefined
  private checkout: { repository: string; commitIsNext: boolean } | undefined

  constructor(private readonly hostPatterns: readonly RegExp[]) {}

  read(text: string): void {
    if (this.lines++ < HOST_LINES)
      for (const pattern of this.hostPatterns) this.configuredNode ??= pattern.exec(redact(text))?.[1]
    if (!ANY_FACT.test(text) && !this.checkout?.commitIsNext) return
    this.readCheckout(text)
    for (const row of FACTS) {
      const [, value, other = ''] = row.pattern.exec(text) ?? []
      if (value) row.note(this.facts, detach(clip(redact(value), 1000)), detach(other))
    }
  }

  private readCheckout(text: string): void {
    const repository = CHECKOUT_START.exec(text)?.[1]
    if (repository) this.checkout = { repository: detach(repository), commitIsNext: false }
    else if (this.checkout?.commitIsNext) {
      const sha = /^'?([\da-f]{40})'?$/.exec(text)?.[1]
      if (sha) (this.facts.checkouts ??= {})[this.checkout.repository] ??= detach(sha)
      this.checkout = undefined
    } else if (this.checkout) this.checkout.commitIsNext = CHECKOUT_END.test(text)
  }

  end(): Facts {
    const { traits } = this.facts
    const [processors, unit] = traits.computeUnits?.split(' ') ?? []
    // From gfx10 on, hipInfo counts pairs of compute units.
    if (unit) traits.computeUnits = String(Number(processors) * (/^gfx1\d{3}/.test(traits.architecture ?? '') ? 2 : 1))
    return { ...this.facts, node: this.configuredNode ?? this.facts.node }
  }
}
