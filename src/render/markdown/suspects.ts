import type { SuspectCommit } from '../../model/commits.ts'
import { commitName, commitSentence, SUSPECTS_TITLE } from '../suspects.ts'
import { bullets, code, link, sentence } from './text.ts'

export const suspectItem = (commit: SuspectCommit): string =>
  `${link(code(commitName(commit)), commit.url)} ${sentence(commitSentence(commit))}`

export const suspectList = (commits: SuspectCommit[]): string[] =>
  commits.length > 0 ? [`${SUSPECTS_TITLE}:`, bullets(commits.map(suspectItem))] : []
