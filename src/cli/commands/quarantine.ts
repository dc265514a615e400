import { basename, resolve } from 'node:path'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { NO_TICKET, planKnownIssues, usualExpiry } from '../../judge/advice/known-issues.ts'
import { chooseTests, QUARANTINED } from '../../judge/advice/quarantine-choice.ts'
import { addItems, dataOf } from '../../judge/advice/yaml-edit.ts'
import { groupBy, unique } from '../../model/collections.ts'
import { messageOf, UserError } from '../../text/errors.ts'
import { isoDay, list } from '../../text/phrases.ts'
import type { Addition, Candidate, QuarantinePlan, Refusal } from '../../model/quarantine-list.ts'
import type { Report } from '../../model/report.ts'
import { today } from '../../pipeline.ts'
import { PROFILES } from '../../read/profiles/index.ts'
import { parseConfig } from '../../read/settings/config.ts'
import { DEFAULT_CONFIG_PATH } from '../../read/settings/settings.ts'
import { refuseFlags, type Arguments } from '../arguments.ts'
import { print, tell } from '../console.ts'
import { openForEdit } from '../edited-file.ts'
import type { Flags } from '../flags.ts'
import { triageOperands } from './triage.ts'

type Planner = (candidates: Candidate[], report: Report) => QuarantinePlan | undefined

function expiryOf({ expiry = usualExpiry(today()) }: Flags): string {
  const time = Date.parse(expiry)
  if (Number.isNaN(time) || isoDay(time) !== expiry || expiry < today())
    throw new UserError(`--expiry must be today or a later day, as YYYY-MM-DD, not "${expiry}".`)
  return expiry
}

function knownIssuesPlanner(path: string, text: string, flags: Flags): Planner {
  const inForce = parseConfig(Buffer.from(text), path).knownIssues.filter(({ expiry }) => expiry >= today())
  const ticket = flags.ticket?.trim()
  if (flags.write && !ticket) throw new UserError('A known issue needs a ticket. Give it with --ticket.')
  const terms = { ticket: ticket || NO_TICKET, expiry: expiryOf(flags) }
  return (candidates, report) => planKnownIssues(candidates, report, inForce, terms)
}

/** Tells the kind of the file by its content, and refuses a file of no known kind. */
function plannerFor(path: string, text: string, flags: Flags): Planner {
  let data: unknown
  try {
    data = dataOf(text)
  } catch (error) {
    throw new UserError(`${path} is not valid YAML: ${messageOf(error).split(/:?\n/)[0]}.`)
  }
  const file = { path: resolve(path), text, data }
  const profile = PROFILES.find(profile => profile.planQuarantine(file, []))
  if (!profile) return knownIssuesPlanner(path, text, flags)
  refuseFlags(flags, ['expiry'], `${path}, whose entries do not expire`)
  return candidates => profile.planQuarantine(file, candidates)
}

function applyAll(additions: Addition[], text: string, path: string): string {
  return additions.reduce((edited, addition) => {
    const next = addItems(edited, addition)
    if (next !== undefined) return next
    throw new UserError(
      `${path} is unchanged: ${addition.path.join('.')} cannot be extended without changing other keys, which may share it through an alias. Add ${JSON.stringify(addition.items)} by hand.`
    )
  }, text)
}

function tellRefusals(refusals: Refusal[]): void {
  for (const [why, refused] of groupBy(refusals, refusal => refusal.why))
    tell(`Not quarantined, because ${why}: ${list(unique(refused.map(({ test }) => test)), 5)}`)
}

export async function quarantineCommand(args: Arguments): Promise<number> {
  const { operands, flags } = args
  const { file: path } = flags
  if (operands.length === 0) throw new UserError('Give quarantine a URL, a saved run, or logs and reports.')
  if (!path) throw new UserError(`Give quarantine the file to edit, such as --file ${DEFAULT_CONFIG_PATH}.`)
  const file = await openForEdit(path)
  // Any other missing file is more likely a wrong path than a wish for a new config file.
  const isConfig = basename(path) === basename(DEFAULT_CONFIG_PATH) || flags.ticket !== undefined
  if (!file.exists && !isConfig) throw new UserError(`There is no file ${path}.`)
  const planner = plannerFor(path, file.text, flags)

  const { report } = await triageOperands(operands, args)
  const findings = report.findings.filter(({ verdict }) => QUARANTINED.includes(verdict))
  const { candidates, refusals } = chooseTests(findings, report)
  const plan = planner(candidates, report)
  const edited = applyAll(plan?.additions ?? [], file.text, path)
  tellRefusals([...refusals, ...(plan?.refusals ?? [])])
  if (edited === file.text) {
    const listed = candidates.length > (plan?.refusals.length ?? 0)
    const why = listed ? 'It already covers the tests.' : findings.length === 0 ? 'The run has no hang or flake.' : ''
    tell(`${path} is unchanged. ${why}`.trim())
    return 0
  }

  if (flags.write) file.write(edited)
  print(createTwoFilesPatch(path, path, file.text, edited, undefined, undefined, { headerOptions: FILE_HEADERS_ONLY }))
  tell(
    flags.write ? `Wrote ${path}. ${plan?.note ?? ''}`.trim() : 'Nothing was written. Add --write to make this edit.'
  )
  return 0
}
