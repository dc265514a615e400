import { spanOf, type Span } from './spans.ts'
import { WORD_START } from './values.ts'

export interface TokenShape {
  service: string
  /** Matches the whole token. It has no flags and captures nothing. */
  pattern: RegExp
  /** A fixed part of the token, where the pattern is slow to search for at every place in a text. */
  sign?: RegExp
  /** How such a token starts, and how many letters and digits follow. A test makes one up from these. */
  example: [start: string, length: number]
}

/**
 * The tokens that secretlint's rules (see vendor-tokens.ts) leave out: those of other services, and those of which it
 * knows only some kinds or lengths.
 */
// prettier-ignore
export const TOKENS: readonly TokenShape[] = [
  { service: 'GitHub', pattern: /(?:gh[pousr]_\w{16,}|github_pat_\w{20,})/, example: ['ghp_', 36] },
  { service: 'GitLab', pattern: /gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{16,}/, example: ['glpat-', 20] },
  { service: 'PyPI', pattern: /pypi-[\w-]{40,}/, example: ['pypi-', 60] },
  { service: 'RubyGems', pattern: /rubygems_[A-Za-z\d]{40,}/, example: ['rubygems_', 48] },
  { service: 'Docker Hub', pattern: /dckr_[po]at_[\w-]{20,}/, example: ['dckr_pat_', 27] },
  { service: 'Artifactory', pattern: /(?:AKCp|cmVmdGtu)[A-Za-z\d]{50,}/, example: ['AKCp', 69] },
  { service: 'Hugging Face', pattern: /hf_[A-Za-z\d]{30,}/, example: ['hf_', 34] },
  { service: 'OpenAI and Anthropic', pattern: /sk-(?=[a-z-]{0,40}[A-Z\d_])[\w-]{24,}/, example: ['sk-ant-api03-', 90] },
  { service: 'Replicate, xAI and NVIDIA', pattern: /(?:r8_|xai-|nvapi-)[A-Za-z\d]{30}[\w-]*/, example: ['r8_', 37] },
  { service: 'AWS', pattern: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b/, example: ['AKIAIOSFODNN7EXAMPLE', 0] },
  { service: 'Google', pattern: /(?:AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})/, example: ['AIza', 35] },
  { service: 'Microsoft Entra', pattern: /[\w~.]{3}\dQ~[\w~.-]{31,34}/, sign: /Q~/, example: ['abc8Q~', 34] },
  { service: 'DigitalOcean', pattern: /do[opr]_v1_[A-Za-z\d]{60,}/, example: ['dop_v1_', 64] },
  { service: 'Netlify', pattern: /nfp_[A-Za-z\d]{20,}/, example: ['nfp_', 36] },
  { service: 'Vault', pattern: /hv[sbr]\.[\w-]{24,}/, example: ['hvs.', 90] },
  { service: 'Terraform', pattern: /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}/, sign: /\.atlasv1/, example: ['a1B2c3D4e5F6g7.atlasv1.', 64] },
  { service: 'Doppler', pattern: /dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}/, example: ['dp.pt.', 43] },
  { service: 'Slack', pattern: /(?:xox[abeoprs]|xapp)-[\w-]{14,}/, example: ['xoxb-1-', 30] },
  { service: 'Stripe', pattern: /(?:[sr]k_(?:live|test)_\w{16,}|whsec_[A-Za-z\d+/]{24,})/, example: ['sk_live_', 24] },
  { service: 'Square', pattern: /sq0(?:atp|csp)-[\w-]{22,}/, example: ['sq0atp-', 22] },
  { service: 'SendGrid', pattern: /SG\.[\w-]{16,64}\.[\w-]{16,}/, example: [`SG.${'a1'.repeat(11)}.`, 43] },
  { service: 'Twilio and Mailgun', pattern: /(?:SK|key-)[a-f\d]{32}\b/, example: [`SK${'a1'.repeat(16)}`, 0] },
  { service: 'Sentry and SonarQube', pattern: /(?:sntry[su]|sq[pua])_[A-Za-z\d+/]{30}[\w+/=]*/, example: ['squ_', 40] },
  { service: 'Atlassian', pattern: /ATATT3[\w=-]{40,}/, example: ['ATATT3', 180] },
  { service: 'CircleCI and Buildkite', pattern: /(?:CCIPAT|bkua|bkct)_\w{36,}/, example: ['bkua_', 40] },
  { service: 'age', pattern: /AGE-SECRET-KEY-1[A-Za-z\d]{50,}/, example: ['AGE-SECRET-KEY-1', 58] },
  // The look behind keeps a long word with many `-eyJ` in it from being scanned again from each of them.
  { service: 'JSON Web Token', pattern: /(?<![_-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/, sign: /eyJ/, example: ['eyJhbGciOiJIUzI1.eyJzdWIiOiIx.', 43] }
]

const TOKEN_SIGN = new RegExp(TOKENS.map(({ pattern, sign = pattern }) => sign.source).join('|'))
const ANY_TOKEN = new RegExp(`${WORD_START}(?:${TOKENS.map(({ pattern }) => pattern.source).join('|')})`, 'g')

export const findTokens = (text: string): Span[] =>
  TOKEN_SIGN.test(text) ? [...text.matchAll(ANY_TOKEN)].map(spanOf) : []
