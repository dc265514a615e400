import type { QuarantineEdit } from '../../model/quarantine-list.ts'

/** The other cases of a hung one. */
export interface Siblings {
  test: string
  pattern: string
  /** Those that the logs name. The ones after the hang never started, so only a base run shows them. */
  tests: string[]
}

/** An edit of either kind of file, with all that the command says of it. */
export interface Result extends QuarantineEdit {
  /** The tests whose failures a known issue now excuses, and those for which one no longer does. */
  excused?: string[]
  noLongerExcused?: string[]
  /** Known issues to use in place of the exclusions that were refused, as YAML. */
  instead?: string
  siblings?: Siblings[]
  /** Whether something that was to be set aside was refused. */
  isRefused?: boolean
}
