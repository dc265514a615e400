import { once } from 'node:events'
import { mkdtemp, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'

export interface Upload {
  name: string
  folder: string
  path: string
}

/** All uploads together may take this long. The artifact client would retry for minutes. */
const DEADLINE_MS = 30_000
let deadline: AbortSignal | undefined

/**
 * Uploads one file as an artifact of the run that the action runs in. The artifact client runs in a thread of its own,
 * since it prints signed URLs in its debug lines and has no deadline.
 */
export async function upload(name: string, file: string, content: Uint8Array | string, temp: string): Promise<void> {
  const signal = (deadline ??= AbortSignal.timeout(DEADLINE_MS))
  const folder = await mkdtemp(join(temp, 'flake-triage-'))
  const workerData: Upload = { name, folder, path: join(folder, file) }
  await writeFile(workerData.path, content)
  const worker = new Worker(new URL('./upload-worker.js', import.meta.url), { workerData, stdout: true, stderr: true })
  try {
    await once(worker, 'message', { signal })
  } catch (error) {
    throw signal.aborted ? new Error(`uploads did not finish within ${DEADLINE_MS / 1000} s`) : error
  } finally {
    await worker.terminate()
  }
}
