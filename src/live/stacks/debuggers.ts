/** A program that prints the stacks of a running process and leaves it running. */
export interface Debugger {
  name: string
  /** The package that it comes with, if that has another name. */
  comesWith?: string
  /** For the debugger of a language: the names of that language's interpreters. */
  interpreter?: RegExp
  /** Whether programs in that language often wait in native code, whose frames are then wanted too. */
  callsNativeCode?: boolean
  args(pid: string): string[]
  /** Matches the line that starts a thread. */
  thread: RegExp
  /** Its groups are the function and, where known, its place. */
  frame: RegExp
  /** Matches a line that gives the place of the frame before it. */
  place?: RegExp
  /** For the debugger of a GPU: matches a library that a process loads to use such a GPU. */
  driver?: RegExp
  /** Matches the heading or a frame of a stack that is on the GPU. */
  gpuStack?: RegExp
}

/** The frames of each thread, innermost first. */
export interface Stacks {
  host: string[][]
  gpu: string[][]
}

const gdb = (name: string, ...firstCommands: string[]): Debugger => ({
  name,
  // It loads no scripts, fetches no symbols, and prints no arguments, which may hold secrets.
  args: pid => [
    ...['-nx', '-batch', '-iex', 'set auto-load off', '-iex', 'set debuginfod enabled off'],
    ...['set print frame-arguments none', ...firstCommands, 'thread apply all -ascending -c bt 64'].flatMap(command => [
      '-ex',
      command
    ]),
    ...['-p', pid]
  ],
  thread: /^Thread \d+ \(/,
  frame: /^#\d+ +(?:0x\w+ in )?(.+?)(?: \([^()]*\)(?: (?:at|from) (.+))?)?$/
})

/** Only these see what a GPU is doing. They show the threads of the host too. */
export const GPU_DEBUGGERS: readonly Debugger[] = [
  { ...gdb('rocgdb'), driver: /libamdhip64|libhsa-runtime64/, gpuStack: /\(AMDGPU (?:Wave|Lane) / },
  // It does not list a kernel's threads among the others. Attaching puts its focus on the first kernel, if one runs.
  {
    ...gdb('cuda-gdb', 'bt 64', ...[1, 2, 3].flatMap(kernel => [`cuda kernel ${kernel}`, 'bt 64'])),
    driver: /libcuda\.so/,
    gpuStack: /<<<\(/
  }
]

/** The first that answers is used, and eu-stack is far quicker than gdb. */
export const NATIVE_DEBUGGERS: readonly Debugger[] = [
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
    callsNativeCode: true,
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
/** cuda-gdb gives the mangled name of a function that is inlined in a kernel, between its line and the kernel's. */
const INLINED = / in \w+ (?=inlined from )/

/** From here outwards, a native stack shows only the interpreter at work, and not the program that it runs. */
const INTERPRETER_FRAME = /^_?PyEval_EvalFrame/

function withoutInterpreter(frames: string[]): string[] {
  const at = frames.findIndex(frame => INTERPRETER_FRAME.test(frame))
  return at < 0 ? frames : [...frames.slice(0, at), '(the Python interpreter)']
}

export function readStacks({ thread, frame, place, gpuStack }: Debugger, text: string): Stacks {
  const stacks: { frames: string[]; hasHeading: boolean; isOnGpu: boolean }[] = []
  for (const whole of text.split('\n')) {
    const line = whole.slice(0, LINE_CHARS).trimEnd().replace(INLINED, ', ')
    const [, name, location] = frame.exec(line) ?? []
    const hasHeading = thread.test(line)
    if (hasHeading || (line.startsWith('#0 ') && stacks.at(-1)?.frames.length !== 0))
      stacks.push({ frames: [], hasHeading, isOnGpu: false })
    const stack = stacks.at(-1)
    if (!stack) continue
    const { frames } = stack
    const placeOfLast = place?.exec(line)?.[1]
    if ((hasHeading || name) && gpuStack?.test(line)) stack.isOnGpu = true
    if (name && !hasHeading) frames.push(location ? `${name} at ${location}` : name)
    else if (placeOfLast && frames.length > 0) frames.push(`${frames.pop()} at ${placeOfLast}`)
  }
  const isRepeat = (at: number): boolean =>
    !stacks[at]?.hasHeading && stacks[at]?.frames.join() === stacks[at - 1]?.frames.join()
  const filled = stacks.filter(({ frames }, at) => frames.length > 0 && !isRepeat(at))
  const host = filled.filter(({ isOnGpu }) => !isOnGpu)
  // The stack that a debugger has in focus is printed again among the threads.
  const listed = host.some(({ hasHeading }) => hasHeading) ? host.filter(({ hasHeading }) => hasHeading) : host
  return {
    host: listed.map(({ frames }) => withoutInterpreter(frames)),
    gpu: filled.filter(({ isOnGpu }) => isOnGpu).map(({ frames }) => frames)
  }
}
