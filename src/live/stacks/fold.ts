import { basename } from 'node:path'
import { groupBy, unique } from '../../model/collections.ts'
import { clip, count } from '../../text/phrases.ts'
import { TOOLS } from '../../read/tools/index.ts'
import { LEADS } from '../../read/marks/mark.ts'
import type { Stacks } from './debuggers.ts'

const MOST_GROUPS = 12
const MOST_FRAMES = 32
const MOST_LEADS = 4
const NAME_CHARS = 160
const UNNAMED = /^(?:\?\?|0x[\da-f]+)$/
const LIBRARY = /\.so(?:\.[\d.]+)?$/

/** A frame is `function at place`, where the place is a source line or a library, or else just the function. */
function partsOf(frame: string): { name: string; place: string } {
  const at = frame.lastIndexOf(' at ')
  return at < 0 ? { name: frame, place: '' } : { name: frame.slice(0, at), place: frame.slice(at + ' at '.length) }
}

const libraryOf = (frame: string): string | undefined =>
  LIBRARY.test(frame) ? basename(partsOf(frame).place) : undefined

/** Shortens a long function name, such as a template's, and keeps its place. */
function shorten(frame: string): string {
  const { name, place } = partsOf(frame)
  const library = libraryOf(frame)
  return clip(name, NAME_CHARS) + (library ? ` in ${library}` : place && ` at ${place}`)
}

const testFrameIn = (frames: string[]): number =>
  frames.findLastIndex(frame => TOOLS.some(({ launcher, workers }) => (launcher ?? workers)?.testFrame?.test(frame)))

/** One line for each frame up to the test's own, and one for each run of nameless frames in a library. */
function frameLines(frames: string[]): string[] {
  const lines: string[] = []
  const end = testFrameIn(frames) + 1 || frames.length
  let depth = 0
  while (depth < end && lines.length < MOST_FRAMES) {
    const frame = frames[depth] ?? ''
    const isAlike = (other: string): boolean =>
      UNNAMED.test(partsOf(other).name) && libraryOf(other) === libraryOf(frame)
    let last = depth
    while (isAlike(frame) && isAlike(frames[last + 1] ?? '')) last++
    const where = libraryOf(frame) ? ` in ${libraryOf(frame)}` : ''
    lines.push(`    #${depth} ${last > depth ? `to #${last}: no names${where}` : shorten(frame)}`)
    depth = last + 1
  }
  return depth < frames.length ? [...lines, `    and ${count(frames.length - depth, 'outer frame')}`] : lines
}

/** For a thread that is wholly in libraries, as a driver's helpers are: the library that started it and its work. */
function helperOf(frames: string[]): string | undefined {
  if (!frames.every(libraryOf) || testFrameIn(frames) >= 0) return undefined
  const inner = frames.filter(frame => !/^lib(?:c|pthread|stdc\+\+)[.-]/.test(libraryOf(frame) ?? ''))
  const named = inner.find(frame => !UNNAMED.test(partsOf(frame).name))
  return named ? shorten(named) : libraryOf(inner.at(-1) ?? frames[0] ?? '')
}

/** Shows threads with the same frames once. A test's thread or else the first comes first, and then the rarest. */
export function foldThreads(threads: string[][], noun = 'thread'): string[] {
  const all = [...groupBy(threads, frames => frames.join('\n')).values()]
  const ofTests = all.filter(([frames]) => testFrameIn(frames) >= 0)
  const first = ofTests.length > 0 ? ofTests : all.slice(0, 1)
  const others = all.filter(group => !first.includes(group)).sort((a, b) => a.length - b.length)
  const groups = [...first, ...others.filter(([frames]) => !helperOf(frames))]
  const helpers = groupBy(
    others.flat().flatMap(frames => helperOf(frames) ?? []),
    helper => helper
  )
  const hidden = groups.slice(MOST_GROUPS).flat().length + [...helpers.values()].slice(MOST_GROUPS).flat().length
  return [
    ...groups
      .slice(0, MOST_GROUPS)
      .flatMap(group => [
        ...(threads.length > 1 || noun !== 'thread' ? [`  ${count(group.length, noun)}:`] : []),
        ...frameLines(group[0])
      ]),
    ...[...helpers].slice(0, MOST_GROUPS).map(([helper, { length }]) => `  ${count(length, noun)} in ${helper}`),
    ...(hidden > 0 ? [`  and ${count(hidden, `more ${noun}`)}`] : [])
  ]
}

/** The kernel is the outermost frame. If it has called a function, the line in that function follows. */
const kernelOf = (frames: string[]): string =>
  unique([frames.at(-1) ?? '', frames[0] ?? ''])
    .map(shorten)
    .join(', in ')

/** The lines that lead a stack, and then the folded threads. */
export function describeStacks({ host, gpu }: Stacks): string[] {
  const testFrames = host.flatMap(frames => frames[testFrameIn(frames)] ?? [])
  return [
    ...unique(gpu.map(kernelOf))
      .slice(0, MOST_LEADS)
      .map(kernel => LEADS.kernel + kernel),
    ...unique(testFrames)
      .slice(0, MOST_LEADS)
      .map(frame => LEADS.test + shorten(frame)),
    ...foldThreads(gpu, 'GPU thread'),
    ...foldThreads(host.filter(frames => frames.some(frame => !UNNAMED.test(frame))))
  ]
}
