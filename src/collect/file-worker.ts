import { parentPort, workerData } from 'node:worker_threads'
import { drain, type Queue } from './file-queue.ts'

parentPort?.postMessage(await drain(workerData as Queue))
