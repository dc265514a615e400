import { mkdtemp, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

/** Uploads one file as an artifact of the run that the action runs in. */
export async function upload(name: string, file: string, content: Uint8Array | string, temp: string): Promise<void> {
  const { DefaultArtifactClient } = await import('@actions/artifact')
  const folder = await mkdtemp(join(temp, 'flake-triage-'))
  await writeFile(join(folder, file), content)
  await new DefaultArtifactClient().uploadArtifact(name, [join(folder, file)], folder)
}
