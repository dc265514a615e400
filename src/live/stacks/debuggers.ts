/** A program that prints the stacks of a running process and leaves it running. */
export interface Debugger {
  name: string
  /** The package that it comes with, if that has another name. */
  comesWith?: string
  /** For the debugger of a language: the names of that language's interpreters. */
  interpreter?: RegExp
  args(pid: string): string[]
  /** Matches the line that starts a thread. */
  thread: RegExp
  /** Its groups are the function and, where known, its place. */
  frame: RegExp
  /** Matches a line that gives the place of the frame before it. */
  place?: RegExp
}

const gdb = (name: string): Debugger => ({
  name,
  // It loads no scripts, fetches no symbols, and prints no arguments, which may hold secrets.
  args: pid => [
    ...['-nx', '-batch', '-iex', 'set auto-load off', '-iex', 'set debuginfod enabled off'],
    ...['-ex', 'set print frame-arguments none', '-ex', 'thread apply all -ascending -c bt 64', '-p', pid]
  ],
  thread: /^Thread \d+ \(/,
  frame: /^#\d+ +(?:0x\w+ in )?(.+?)(?: \([^()]*\)(?: (?:at|from) (.+))?)?$/
})

/** The first that answers is used. Only rocgdb sees a GPU's waves, and eu-stack is far quicker than gdb. */
export const NATIVE_DEBUGGERS: readonly Debugger[] = [
  gdb('rocgdb'),
  {
    name: 'eu-stack',
    comesWith: 'elfutils',
    args: pid => ['--source', '-n', '64', '-p', pid],
    thread: /^TID \d+:/,
    frame: /^#\d+ +(?:0x\w+ +(?=\S))?(.+)/,
    place: /^ {4}(\S.*?:\d+)(?::\d+)?$/
  },
  gdb('gdb'),
  {
    name: 'cdb',
    comesWith: 'Debugging Tools for Windows',
    args: pid => ['-pv', '-p', pid, '-lines', '-c', '~*kcn 40; qd'],
    thread: /^[ .#]+\d+ +Id: [\da-f]+\.[\da-f]+ /,
    frame: /^[\da-f]{2,3} (?:\(Inline(?: Function)?\) )?(\S.*?)(?: \[(.+)\])?$/
  }
]

export const LANGUAGE_DEBUGGERS: readonly Debugger[] = [
  {
    name: 'py-spy',
    interpreter: /^python/i,
    args: pid => ['dump', '--pid', pid],
    thread: /^Thread \w+/,
    frame: /^ {4}(\S+) \((.+)\)$/
  },
  {
    name: 'jstack',
    comesWith: 'a JDK',
    interpreter: /^java(?:\.exe)?$/i,
    args: pid => [pid],
    thread: /^"/,
    frame: /^\s+at ([^(]+)\((.+)\)$/
  }
]

const LINE_CHARS = 1000

/** From here outwards, a native stack shows only the interpreter at work, and not the program that it runs. */
const INTERPRETER_FRAME = /^_?PyEval_EvalFrame/

function withoutInterpreter(frames: string[]): string[] {
  const at = frames.findIndex(frame => INTERPRETER_FRAME.test(frame))
  return at < 0 ? frames : [...frames.slice(0, at), '(the Python interpreter)']
}

/** The frames of each thread, innermost first. */
export function readThreads({ thread, frame, place }: Debugger, text: string): string[][] {
  const threads: string[][] = []
  for (const whole of text.split('\n')) {
    const line = whole.slice(0, LINE_CHARS).trimEnd()
    const frames = threads.at(-1)
    const [, name, location] = frame.exec(line) ?? []
    const placeOfLast = place?.exec(line)?.[1]
    if (thread.test(line)) threads.push([])
    else if (name) frames?.push(location ? `${name} at ${location}` : name)
    else if (placeOfLast && frames?.length) frames.push(`${frames.pop()} at ${placeOfLast}`)
  }
  return threads.filter(frames => frames.length > 0).map(withoutInterpreter)
}
