import type { Output } from '../console/output.ts'
import type { Mark } from './mark.ts'

/** A mark with the stack lines after it. */
export interface Report extends Mark {
  stack: string[]
}

/** The output of one program that `run` started. */
export interface Part {
  /** Absent for the first run of the command. */
  opening?: Mark
  output: Output
  reports: Report[]
  exitCode?: number
}
