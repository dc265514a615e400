import { basename, resolve } from 'node:path'
import { NO_TICKET, usualExpiry, type Terms } from '../../judge/advice/known-issues.ts'
import { hangsAndFlakes, namedFailures } from '../../judge/advice/quarantine-choice.ts'
import { logsOf } from '../../judge/advice/quarantine-facts.ts'
import type { ExclusionFile } from '../../model/quarantine-list.ts'
import type { Subject } from '../../model/report.ts'
import { today } from '../../pipeline.ts'
import type { YamlFile } from '../../read/profiles/profile.ts'
import { openExclusionFile } from '../../read/profiles/quarantine-files.ts'
import { DEFAULT_CONFIG_PATH } from '../../read/settings/settings.ts'
import { messageOf, UserError } from '../../text/errors.ts'
import { fits } from '../../text/names.ts'
import { isoDay } from '../../text/phrases.ts'
import { oneLine } from '../../text/plain-text.ts'
import { dataOf } from '../../text/yaml/document.ts'
import { refuseFlags, type Arguments } from '../arguments.ts'
import { print, tell } from '../console.ts'
import { openForEdit } from '../edited-file.ts'
import type { Flags } from '../flags.ts'
import { addExclusions } from '../quarantine/exclusions.ts'
import { addKnownIssues, knownIssuesIn, liftKnownIssues } from '../quarantine/known-issues.ts'
import type { Result } from '../quarantine/result.ts'
import { showJson, showText } from '../quarantine/show.ts'
import { triageOperands } from './triage.ts'

/** The file to edit. Without `exclusions`, it is flake-triage's config file. */
interface Target {
  file: YamlFile
  exclusions?: ExclusionFile
}

/** Tells the kind of the file by its content, and refuses a file of no known kind. */
function targetOf(path: string, text: string): Target {
  let data: unknown
  try {
    data = dataOf(text)
  } catch (error) {
    throw new UserError(`${path} is not valid YAML: ${messageOf(error).split(/:?\n/)[0]}.`)
  }
  const file = { path, fullPath: resolve(path), text, data }
  const exclusions = openExclusionFile(file)
  if (!exclusions) knownIssuesIn(file)
  return { file, exclusions }
}

/** A ticket becomes a comment, which ends with its line. */
function checkedTicket(flag: string, given: string): string {
  const ticket = given.trim()
  if (ticket === '' || oneLine(ticket) !== ticket) throw new UserError(`${flag} must be a ticket, on one line.`)
  return ticket
}

function termsOf({ ticket, expiry = usualExpiry(today()) }: Flags): Terms {
  const time = Date.parse(expiry)
  if (Number.isNaN(time) || isoDay(time) !== expiry || expiry < today())
    throw new UserError(`--expiry must be today or a later day, as YYYY-MM-DD, not "${expiry}".`)
  return { ticket: ticket === undefined ? NO_TICKET : checkedTicket('--ticket', ticket), expiry }
}

function checkAdding({ file, exclusions }: Target, { operands, flags }: Arguments): void {
  if (operands.length === 0) throw new UserError('Give quarantine a URL, a saved run, or logs and reports.')
  if (flags.test && flags.ticket === undefined) throw new UserError('--test needs a ticket. Give it with --ticket.')
  if (flags.test?.includes(''))
    throw new UserError('--test must be the name of a test, in which * stands for any text.')
  if (!flags.test)
    refuseFlags(flags, ['gpu', 'os'], 'hangs and flakes, which are set aside where they failed; add --test')
  if (exclusions) return refuseFlags(flags, ['expiry'], `${file.path}, whose entries do not expire`)
  refuseFlags(flags, ['gpu', 'os'], `${file.path}, whose entries name the job that failed`)
  if (flags.write && flags.ticket === undefined)
    throw new UserError('A known issue needs a ticket. Give it with --ticket.')
}

async function add(target: Target, args: Arguments): Promise<[Result, whyUnchanged: string]> {
  const [{ file, exclusions }, { operands, flags }] = [target, args]
  checkAdding(target, args)
  const terms = termsOf(flags)
  const triage = await triageOperands(operands, args)
  const { report } = triage
  const isNamed = ({ test }: Subject, patterns = flags.test ?? []): boolean =>
    test !== null && patterns.some(pattern => fits(pattern, test))
  const { candidates, refusals } = flags.test ? namedFailures(report, isNamed) : hangsAndFlakes(report)
  const unmatched = flags.test?.find(pattern => !candidates.some(({ subject }) => isNamed(subject, [pattern])))
  if (unmatched !== undefined && !exclusions) {
    const failed = report.findings.flatMap(({ subjects }) => subjects).find(subject => isNamed(subject, [unmatched]))
    const refusal = refusals.find(({ test }) => test === failed?.test)
    throw new UserError(
      refusal
        ? `${refusal.test} gets no entry, because ${refusal.why}.`
        : `No failed case in the logs fits --test "${unmatched}". A known issue records a failure, so give a log that has one.`
    )
  }
  const result = exclusions
    ? addExclusions(exclusions, candidates, triage, flags, terms)
    : addKnownIssues(file, candidates, triage, terms)
  const isCovered = !result.isRefused && (candidates.length > 0 || flags.test !== undefined)
  const whyUnchanged = isCovered
    ? 'It already covers the tests.'
    : report.findings.length === 0
      ? 'Nothing failed.'
      : ''
  return [{ ...result, refusals: [...result.refusals, ...refusals] }, whyUnchanged]
}

async function lift({ file, exclusions }: Target, args: Arguments): Promise<[Result, whyUnchanged: string]> {
  const { operands, flags } = args
  refuseFlags(flags, ['test', 'ticket', 'expiry', 'gpu', 'os'], '--lift')
  const ticket = checkedTicket('--lift', flags.lift ?? '')
  const triage = operands.length > 0 ? await triageOperands(operands, args) : undefined
  const result = exclusions
    ? exclusions.lift(ticket, logsOf(triage?.evidence ?? { executions: [], base: [] }))
    : liftKnownIssues(file, ticket, triage)
  if (result) return [result, '']
  throw new UserError(
    `No entry of ${file.path} has the ticket ${ticket}${exclusions ? ' in a comment on its line' : ''}.`
  )
}

function probe({ file, exclusions }: Target, { operands, flags }: Arguments): number {
  const { gpu, os } = flags
  refuseFlags(flags, ['write', 'lift', 'test', 'ticket', 'expiry', 'json'], '--probe')
  if (operands.length > 0) throw new UserError(`--probe reads only the file, so leave out ${operands[0]}.`)
  if (!exclusions) throw new UserError(`The known issues of ${file.path} still run, so they need no probe.`)
  if (gpu === undefined || os === undefined) throw new UserError('Give --probe the job to run in, with --gpu and --os.')
  const filter = exclusions.probe(gpu, os)
  if (filter) print(`${filter}\n`)
  else tell(`No test is quarantined on ${gpu}, ${os}.`)
  return 0
}

export async function quarantineCommand(args: Arguments): Promise<number> {
  const { flags } = args
  const { file: path } = flags
  if (!path) throw new UserError(`Give quarantine the file to edit, such as --file ${DEFAULT_CONFIG_PATH}.`)
  const saved = await openForEdit(path)
  const isAdding = flags.lift === undefined && !flags.probe
  // Any other missing file is more likely a wrong path than a wish for a new config file.
  const isConfig = basename(path) === basename(DEFAULT_CONFIG_PATH) || flags.ticket !== undefined
  if (!saved.exists && !(isAdding && isConfig)) throw new UserError(`There is no file ${path}.`)
  const target = targetOf(path, saved.text)
  if (flags.probe) return probe(target, args)

  const [result, whyUnchanged] = await (isAdding ? add : lift)(target, args)
  const isChanged = result.text !== saved.text
  const written = isChanged && flags.write === true
  if (written) saved.write(result.text)
  if (flags.json) showJson(target.file, result, written)
  else showText(target.file, result, written, whyUnchanged)
  // A person who names a test must not take a refusal for success.
  return flags.test && result.isRefused && !isChanged ? 2 : 0
}
