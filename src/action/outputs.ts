import { appendFile, mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import * as core from '@actions/core'
import { messageOf, UserError } from '../model/errors.ts'
import { VERDICTS, type Report } from '../model/report.ts'
import { jsonChunks } from '../render/json.ts'

export async function addToSummary(markdown: string): Promise<void> {
  const path = process.env.GITHUB_STEP_SUMMARY
  if (path)
    await appendFile(path, markdown).catch((error: unknown) =>
      core.warning(`The job summary could not be written: ${messageOf(error)}`)
    )
}

export async function writeReportFile(path: string, value: object): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true })
    await writeFile(path, jsonChunks(value))
  } catch (error) {
    throw new UserError(`The report could not be written (${messageOf(error)}). Change the input \`report-file\`.`)
  }
  core.setOutput('report-file', path)
}

export function setOutputs({ outcome, findings }: Report): void {
  core.setOutput('outcome', outcome)
  for (const verdict of Object.keys(VERDICTS))
    core.setOutput(verdict, findings.filter(finding => finding.verdict === verdict).length)
}
