import type { JunitStyle, ReportedName } from '../junit-style.ts'
import { joinTitles, TITLE_SEPARATOR } from '../patterns/outline.ts'

const nameOf = ({ name, suite }: ReportedName): string => [...(suite.path ?? []), name].join(TITLE_SEPARATOR)

export const junit: JunitStyle = {
  wrote: (first, rootName) => rootName === undefined && first?.owner === 'test',
  keyOf: reported => joinTitles(nameOf(reported)),
  nameOf
}
