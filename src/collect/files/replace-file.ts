import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'

type Content = Iterable<string | Uint8Array>

function writeAll(descriptor: number, content: Content): void {
  try {
    for (const chunk of content) fs.writeFileSync(descriptor, chunk)
  } finally {
    fs.closeSync(descriptor)
  }
}

/**
 * Writes a file, and the folders above it. It takes the old file's place only once it is whole, so that a full disk
 * leaves the old one as it was. write-file-atomic does not do that: it overlooks a write that stops partway.
 */
export function replaceFile(path: string, content: Content): void {
  fs.mkdirSync(dirname(path), { recursive: true })
  const old = fs.statSync(path, { throwIfNoEntry: false })
  // A pipe, a device such as /dev/stdout, or a link to a file that is yet to be made is written to and never replaced.
  if (old ? !old.isFile() : fs.lstatSync(path, { throwIfNoEntry: false }))
    return writeAll(fs.openSync(path, 'w'), content)
  // A rename would replace even a file that is read-only.
  if (old) fs.accessSync(path, fs.constants.W_OK)
  const target = old ? fs.realpathSync(path) : path
  const draft = join(dirname(target), `.${basename(target).slice(0, 50)}.${Math.random().toString(36).slice(2)}.tmp`)
  const descriptor = fs.openSync(draft, 'wx', old?.mode)
  try {
    writeAll(descriptor, content)
    if (old) fs.chmodSync(draft, old.mode)
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid)
    fs.renameSync(draft, target)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}
