import type { Config } from '../model/config.ts'
import type { Gaps } from './gaps.ts'
import type { Source } from './sources/source.ts'

/** What all collecting works with: where to read from, how to read, and where to note what is missing. */
export interface Collector {
  source: Source
  config: Config
  gaps: Gaps
}
