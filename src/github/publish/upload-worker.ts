import { parentPort } from 'node:worker_threads'
import { DefaultArtifactClient } from '@actions/artifact'
import { messageOf } from '../../text/errors.ts'
import type { Upload } from './upload.ts'

// Answers each upload with what went wrong, or with nothing.
parentPort?.on('message', ({ name, folder, path }: Upload) => {
  new DefaultArtifactClient().uploadArtifact(name, [path], folder).then(
    () => parentPort?.postMessage(undefined),
    (error: unknown) => parentPort?.postMessage(messageOf(error))
  )
})
