import { anyOf } from '../../text/any-of.ts'

/** What programs on Linux, macOS and Windows print when a disk is full. */
export const DISK_FULL = anyOf({ flags: 'i' }, [
  [/No space left on device|\bcode:? '?ENOSPC\b/, 'write error: No space left on device'],
  [/You don't have enough free space in/, "E: You don't have enough free space in /var/cache/apt/archives/."],
  [/Disk quota exceeded/, 'OSError: [Errno 122] Disk quota exceeded'],
  [/not enough space on the disk|\[WinError 112\]/, 'System.IO.IOException: There is not enough space on the disk.']
])
