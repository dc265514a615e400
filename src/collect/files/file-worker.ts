import { parentPort, workerData } from 'node:worker_threads'
import { drain, type Queue } from './file-queue.ts'

void drain(workerData as Queue, (index, reading) => parentPort?.postMessage([index, reading]))
