import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8'

/** Both halves of V8's young generation. A smaller one moves a log's chunks to the old generation before they die. */
const ENOUGH_BYTES = 15 * 2 ** 20
const CALLS_PER_LOOK = 8

let calls = 0
/**
 * Whether this thread has stopped the growth. The V8 flag is shared by all threads, but it affects only speed and
 * memory.
 */
let isHeld = false

/**
 * Call this often during long work. V8 doubles its young generation up to 128 MiB, which makes this work no faster.
 * Its size cannot be set once Node.js runs, but its growth can be stopped.
 */
export function limitYoungGeneration(): void {
  if (++calls % CALLS_PER_LOOK !== 0) return
  const size = getHeapSpaceStatistics().find(space => space.space_name === 'new_space')?.space_size ?? 0
  // V8 shrinks it while a process waits, and it must then be free to grow again.
  const isLargeEnough = size >= ENOUGH_BYTES
  if (isLargeEnough === isHeld) return
  isHeld = isLargeEnough
  setFlagsFromString(`--semi-space-growth-factor=${isHeld ? 1 : 2}`)
}
