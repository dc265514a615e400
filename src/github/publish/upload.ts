import { once } from 'node:events'
import { mkdtemp, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'

export interface Upload {
  name: string
  folder: string
  path: string
}

/**
 * Uploads files, one at a time, as artifacts of the run that the action runs in. The artifact client runs in a thread
 * of its own, since it prints signed URLs in its debug lines and has no deadline. Make the uploader early, so that the
 * client loads meanwhile, and close it at the end.
 */
export class Uploader {
  private readonly worker = new Worker(new URL('./upload-worker.js', import.meta.url), {
    stdout: true,
    stderr: true,
    resourceLimits: { maxYoungGenerationSizeMb: 3 }
  })
  private readonly crash = once(this.worker, 'error').then(([error]) => [String(error)])
  private spentMs = 0

  /** `deadlineMs` is for all uploads together. */
  constructor(
    private readonly temp: string,
    private readonly deadlineMs: number
  ) {}

  async upload(name: string, file: string, content: Uint8Array | string): Promise<void> {
    const late = `uploads did not finish within ${this.deadlineMs / 1000} s`
    if (this.spentMs >= this.deadlineMs) throw new Error(late)
    const [startedAt, signal] = [Date.now(), AbortSignal.timeout(Math.ceil(this.deadlineMs - this.spentMs))]
    const folder = await mkdtemp(join(this.temp, 'flake-triage-'))
    const upload: Upload = { name, folder, path: join(folder, file) }
    await writeFile(upload.path, content)
    if (!signal.aborted) this.worker.postMessage(upload)
    const answer = once(this.worker, 'message', { signal }).catch(() => [late]) as Promise<(string | undefined)[]>
    const [problem] = await Promise.race([this.crash, answer])
    this.spentMs += signal.aborted ? this.deadlineMs : Date.now() - startedAt
    if (problem !== undefined) throw new Error(problem)
  }

  async close(): Promise<void> {
    await this.worker.terminate()
  }
}
