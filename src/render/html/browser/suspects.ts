import type { SuspectCommit } from '../../../model/commits.ts'
import { commitName, commitSentence, SUSPECTS_TITLE } from '../../suspects.ts'
import { el, hint, link, sentence, type Child } from './dom.ts'

const item = (commit: SuspectCommit): HTMLElement =>
  el('li', {}, [link(commitName(commit), commit.url), ' ', ...sentence(commitSentence(commit))])

export const suspectList = (commits: SuspectCommit[] = []): Child[] =>
  commits.length > 0 ? [hint(`${SUSPECTS_TITLE}:`), el('ul', {}, commits.map(item))] : []
