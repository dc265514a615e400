import type { History } from '../../model/history.ts'
import { renderDocument } from './document.ts'

/** Many runs of one branch as a self-contained page. */
export const renderHistoryPage = (history: History): string =>
  renderDocument(`History of ${history.repository}`, { kind: 'history', history })
