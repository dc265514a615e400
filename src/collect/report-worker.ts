import { parentPort, workerData } from 'node:worker_threads'
import { drain, type Queue } from './lone-reports.ts'

parentPort?.postMessage(await drain(workerData as Queue))
