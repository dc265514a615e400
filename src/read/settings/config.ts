import * as v from 'valibot'
import { parse } from 'yaml'
import { decodeText } from '../../text/decoding.ts'
import type { Config } from '../../model/config.ts'
import { UserError } from '../../text/errors.ts'
import { attempt, hasGroup, linePattern, refuse } from './config-checks.ts'
import { readHarnesses } from './config-harnesses.ts'
import { CONFIG_FILE } from './config-schema.ts'

function problemOf(issue: v.BaseIssue<unknown>): string {
  const where = v.getDotPath(issue) ?? 'the top'
  if (issue.type !== 'strict_object' || issue.expected === 'Object') return `at ${where}: ${issue.message}`
  return issue.expected === 'never' ? `${where} is not a known key` : `${where} is missing`
}

function readConfig(bytes: Uint8Array): Config {
  const yaml = attempt('', (): unknown => parse(decodeText(bytes).replace(/\r\n?/g, '\n'), { merge: true }))
  const result = v.safeParse(CONFIG_FILE, yaml ?? {}, { abortEarly: true })
  const file =
    result.success && !Array.isArray(yaml)
      ? result.output
      : refuse(result.issues ? problemOf(result.issues[0]) : 'it is a list, not a mapping')
  const { thresholds } = file
  if (thresholds['healthy-pace'] > thresholds['slow-pace'])
    refuse('thresholds.healthy-pace is above thresholds.slow-pace')
  return {
    knownIssues: (file['known-issues'] ?? []).map((entry, index) => {
      if (!entry.test && !entry.message) refuse(`known-issues.${index} needs a test or a message`)
      if (!entry.ticket) refuse(`known-issues.${index}.ticket is empty`)
      return { ...entry, ticket: String(entry.ticket) }
    }),
    signatures: (file.signatures ?? []).map((signature, index) => ({
      cause: signature.cause,
      pattern: linePattern(`signatures.${index}`, signature)
    })),
    harnesses: readHarnesses(file.harnesses ?? []),
    hostPatterns: (file['host-patterns'] ?? []).map((source, index) => {
      const pattern = attempt(`at host-patterns.${index}: `, () => new RegExp(source))
      return hasGroup(pattern) ? pattern : refuse(`host-patterns.${index} needs a group in parentheses for the host`)
    }),
    ignoredJobs: file['ignored-jobs'] ?? [],
    thresholds: {
      slowPace: thresholds['slow-pace'],
      healthyPace: thresholds['healthy-pace'],
      hangFactor: thresholds['hang-factor'],
      flakeProbability: thresholds['flake-probability']
    }
  }
}

/** Reads and checks a config file. `path` names it in errors. */
export function parseConfig(bytes: Uint8Array, path: string): Config {
  try {
    return readConfig(bytes)
  } catch (error) {
    throw error instanceof UserError ? new UserError(`The config file ${path} is invalid: ${error.message}.`) : error
  }
}
