import type { History } from '../../model/history.ts'
import { historyHeadline } from '../history-headline.ts'
import { renderDocument } from './document.ts'

/** Many runs of one branch as a self-contained page. */
export const renderHistoryPage = (history: History): string =>
  renderDocument(historyHeadline(history), { kind: 'history', history })
