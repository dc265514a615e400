/** What programs on Linux, macOS and Windows print when a disk is full. */
export const DISK_FULL =
  /No space left on device|\bcode:? '?ENOSPC\b|You don't have enough free space in|Disk quota exceeded|not enough space on the disk|\[WinError 112\]/i
