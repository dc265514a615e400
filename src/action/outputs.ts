import { appendFileSync } from 'node:fs'
import * as core from '@actions/core'
import { messageOf, UserError } from '../text/errors.ts'
import { VERDICTS, type Report } from '../model/report.ts'
import { jsonChunks } from '../render/json.ts'
import { replaceFile } from '../collect/files/replace-file.ts'

export function addToSummary(markdown: string): void {
  const path = process.env.GITHUB_STEP_SUMMARY
  try {
    if (path) appendFileSync(path, markdown)
  } catch (error) {
    core.warning(`The job summary could not be written: ${messageOf(error)}`)
  }
}

export function writeReportFile(path: string, value: object): void {
  try {
    replaceFile(path, jsonChunks(value))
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
