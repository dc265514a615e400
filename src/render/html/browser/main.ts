import { DATA_ID, type PageData } from '../page-data.ts'
import { openEvidenceForPrint } from './disclosure.ts'
import { historyView } from './history-view.ts'
import { keepPlaceAcrossLinks } from './place.ts'
import { reportView } from './report-view.ts'

const data = JSON.parse(document.getElementById(DATA_ID)?.textContent ?? '') as PageData
document.body.append(data.kind === 'report' ? reportView(data.report) : historyView(data.history))
openEvidenceForPrint()
keepPlaceAcrossLinks()
