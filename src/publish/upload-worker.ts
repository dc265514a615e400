import { parentPort, workerData } from 'node:worker_threads'
import { DefaultArtifactClient } from '@actions/artifact'
import type { Upload } from './upload.ts'

const { name, folder, path } = workerData as Upload
void new DefaultArtifactClient().uploadArtifact(name, [path], folder).then(() => parentPort?.postMessage('uploaded'))
