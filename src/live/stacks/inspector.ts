import { once } from 'node:events'
import { SourceMap, type SourceMapPayload } from 'node:module'
import { basename } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { InspectedTest } from '../../read/tools/workers.ts'
import type { Member, ProcessTree } from '../processes/tree.ts'
import { withInspector, type InspectorSession } from './inspector-session.ts'

/** A process that is blocked in native code never answers. */
const LIMIT_MS = 10_000
const OPENING_MS = 3000
/** A thread that runs no script within this time is only waiting. */
const PAUSE_MS = 500
const INLINE_MAP = /^data:application\/json;(?:charset=[\w-]+;)?base64,/
const NOT_THE_PROJECT = /^node:|^$|[\\/]node_modules[\\/]/

/** What one thread of a Node.js process was doing. */
export interface InspectedThread {
  test?: InspectedTest
  /** Innermost first. Empty if it runs none of the project's code. */
  frames: string[]
}

interface Script {
  scriptId: string
  url: string
  sourceMapURL?: string
}

interface CallFrame {
  functionName: string
  location: { scriptId: string; lineNumber: number; columnNumber: number }
}

const pathOf = (url = ''): string => (url.startsWith('file://') ? fileURLToPath(url) : url)

/** Test tools compile each file, and put the map to its source into the result. */
function sourceLineOf(
  { lineNumber, columnNumber }: CallFrame['location'],
  { sourceMapURL = '' }: Partial<Script>
): number {
  if (!INLINE_MAP.test(sourceMapURL)) return lineNumber + 1
  const payload = JSON.parse(Buffer.from(sourceMapURL.replace(INLINE_MAP, ''), 'base64').toString()) as SourceMapPayload
  const entry = new SourceMap(payload).findEntry(lineNumber, columnNumber)
  return ('originalLine' in entry ? entry.originalLine : lineNumber) + 1
}

async function framesOf(session: InspectorSession): Promise<string[]> {
  const scripts = new Map<string, Script>()
  session.on('Debugger.scriptParsed', (script: Script) => scripts.set(script.scriptId, script))
  await session.ask('Debugger.enable')
  const paused = once(session, 'Debugger.paused') as Promise<[{ callFrames: CallFrame[] }]>
  await session.ask('Debugger.pause')
  const [{ callFrames = [] } = {}] = await Promise.race([paused, sleep(PAUSE_MS, [])])
  await session.ask('Debugger.disable')
  const fileOf = ({ location }: CallFrame): string => pathOf(scripts.get(location.scriptId)?.url)
  return callFrames.slice(0, callFrames.findLastIndex(frame => !NOT_THE_PROJECT.test(fileOf(frame))) + 1).map(frame => {
    const line = sourceLineOf(frame.location, scripts.get(frame.location.scriptId) ?? {})
    return `${frame.functionName || '(anonymous)'} at ${fileOf(frame)}:${line}`
  })
}

async function inspectThread(session: InspectorSession, expression: string): Promise<InspectedThread> {
  const contexts: number[] = []
  session.on('Runtime.executionContextCreated', ({ context }: { context: { id: number } }) => contexts.push(context.id))
  await session.ask('Runtime.enable')
  let test: InspectedTest | undefined
  for (const contextId of contexts.toReversed()) {
    const request = { expression, contextId, returnByValue: true, silent: true }
    const answer = await session.ask<{ result: { value?: InspectedTest } }>('Runtime.evaluate', request)
    test = answer?.result.value
    if (test?.titles) break
  }
  return { test: test?.titles && test, frames: await framesOf(session) }
}

/** On SIGUSR1, Node.js opens its inspector. Only a port that this very process then opens is ever used. */
async function openInspector(member: Member, tree: ProcessTree, signal: AbortSignal): Promise<number | undefined> {
  const { table } = tree
  if (!table.portsOf || !table.handles?.(member.pid, 'SIGUSR1')) return undefined
  const before = table.portsOf(member.pid)
  tree.signal([member], 'SIGUSR1')
  for (
    const endAt = performance.now() + OPENING_MS;
    performance.now() < endAt;
    await sleep(50, undefined, { signal })
  ) {
    const port = table.portsOf(member.pid).find(port => !before.includes(port))
    if (port) return port
  }
  return undefined
}

export const isNode = ({ origin }: Member): boolean => /^node(?:js)?$/.test(basename(origin?.executable ?? ''))

/**
 * Asks a Node.js process that is about to be stopped which tests it runs, and where. Undefined if it does not answer.
 * All processes use the same port, so they are asked in turn.
 */
export async function inspectNode(
  member: Member,
  tree: ProcessTree,
  expression: string,
  cancel: AbortSignal
): Promise<InspectedThread[] | undefined> {
  const limit = new AbortController()
  const timer = setTimeout(() => limit.abort(), LIMIT_MS)
  const signal = AbortSignal.any([cancel, limit.signal])
  try {
    const port = await openInspector(member, tree, signal)
    if (port === undefined) return undefined
    const threads = await withInspector(port, signal, async session => {
      const answers = await Promise.allSettled(
        [session, ...(await session.workers())].map(thread => inspectThread(thread, expression))
      )
      return answers.flatMap(answer => (answer.status === 'fulfilled' ? answer.value : []))
    })
    while (!signal.aborted && tree.table.portsOf?.(member.pid).includes(port)) await sleep(20)
    return threads
  } catch {
    return undefined
  } finally {
    clearTimeout(timer)
  }
}
