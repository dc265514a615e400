import { EventEmitter, once } from 'node:events'
import { WebSocket } from 'undici'

interface Message {
  id?: number
  method?: string
  params?: unknown
  result?: unknown
}

/** A session of the protocol of Node.js's inspector, with one thread. It emits the thread's events by their names. */
export class InspectorSession extends EventEmitter {
  private lastId = 0

  constructor(
    private readonly send: (text: string) => void,
    private readonly signal: AbortSignal
  ) {
    super()
  }

  receive(text: string): void {
    const { id, method, params, result } = JSON.parse(text) as Message
    this.emit(method ?? `answer ${id}`, params ?? result)
  }

  /** Rejects when the signal is aborted. A command that fails gives undefined. */
  async ask<T>(method: string, params: object = {}): Promise<T | undefined> {
    const id = ++this.lastId
    const answer = once(this, `answer ${id}`, { signal: this.signal })
    this.send(JSON.stringify({ id, method, params }))
    return ((await answer) as [T | undefined])[0]
  }

  /** The sessions with the worker threads that this thread has started. */
  async workers(): Promise<InspectorSession[]> {
    const sessions = new Map<string, InspectorSession>()
    this.on('NodeWorker.attachedToWorker', ({ sessionId }: { sessionId: string }) => {
      const send = (message: string): void =>
        this.send(
          JSON.stringify({
            id: ++this.lastId,
            method: 'NodeWorker.sendMessageToWorker',
            params: { sessionId, message }
          })
        )
      sessions.set(sessionId, new InspectorSession(send, this.signal))
    })
    this.on('NodeWorker.receivedMessageFromWorker', ({ sessionId, message }: Record<'sessionId' | 'message', string>) =>
      sessions.get(sessionId)?.receive(message)
    )
    await this.ask('NodeWorker.enable', { waitForDebuggerOnStart: false })
    return [...sessions.values()]
  }
}

/**
 * Uses a session with the main thread of the process that listens on this port of the loopback interface, and then
 * has the process give up the port.
 */
export async function withInspector<T>(
  port: number,
  signal: AbortSignal,
  use: (session: InspectorSession) => Promise<T>
): Promise<T> {
  const address = `127.0.0.1:${port}`
  const [{ id }] = (await (await fetch(`http://${address}/json/list`, { signal, redirect: 'error' })).json()) as [
    { id: string }
  ]
  const socket = new WebSocket(`ws://${address}/${encodeURIComponent(id)}`)
  const session = new InspectorSession(text => socket.send(text), signal)
  socket.addEventListener('message', ({ data }) => session.receive(String(data)))
  try {
    await once(socket, 'open', { signal })
    const result = await use(session)
    // Wait for the process to close the socket. It can crash if we close it while its inspector shuts down.
    session.ask('Runtime.evaluate', { expression: 'process._debugEnd()' }).catch(() => undefined)
    await once(socket, 'close', { signal }).catch(() => undefined)
    return result
  } finally {
    socket.close()
  }
}
