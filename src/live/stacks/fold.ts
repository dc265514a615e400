import { groupBy } from '../../model/collections.ts'
import { clip, count } from '../../model/phrases.ts'

const MOST_GROUPS = 12
const MOST_FRAMES = 32
const NAME_CHARS = 160

/** Shortens a long function name, such as a template's, and keeps its place. */
function shorten(frame: string): string {
  const at = frame.lastIndexOf(' at ')
  return at < 0 ? clip(frame, NAME_CHARS) : clip(frame.slice(0, at), NAME_CHARS) + frame.slice(at)
}

/** Shows threads with the same frames once. The first thread stays first, and the rarest stacks follow. */
export function foldThreads(threads: string[][]): string[] {
  const [first, ...others] = groupBy(threads, frames => frames.join('\n')).values()
  const groups = first ? [first, ...others.sort((a, b) => a.length - b.length)] : []
  const lines = groups.slice(0, MOST_GROUPS).flatMap(group => {
    const [frames] = group
    return [
      ...(threads.length > 1 ? [`  ${count(group.length, 'thread')}:`] : []),
      ...frames.slice(0, MOST_FRAMES).map((frame, depth) => `    #${depth} ${shorten(frame)}`),
      ...(frames.length > MOST_FRAMES ? [`    and ${count(frames.length - MOST_FRAMES, 'outer frame')}`] : [])
    ]
  })
  const hidden = groups.slice(MOST_GROUPS).flat().length
  return hidden > 0 ? [...lines, `  and ${count(hidden, 'more thread')}`] : lines
}
