import { text } from 'node:stream/consumers'
import { getOctokit } from '@actions/github'
import pLimit from 'p-limit'
import pRetry from 'p-retry'
import { Unreadable } from '../text/errors.ts'
import { Budget, OutOfBudget, type Allowance, type Need } from './budget.ts'
import { classify, RateLimited, Refused, safeMessage } from './failures.ts'
import { fetchFrom } from './proxy.ts'

export interface Connection extends Allowance {
  token: string
  apiUrl: string
  /** How long a connection may be silent. */
  stallMs?: number
  /** The first wait before a retry; each further one is twice as long. */
  backOffMs?: number
}

export type Query = Record<string, string | number | boolean>
export type Bytes = AsyncIterable<Uint8Array>
export type Consumer<T> = (bytes: Bytes, sizeBytes: number | undefined) => Promise<T>

interface Exchange {
  signal: AbortSignal
  /** Passes a body on, giving the connection more time with each chunk. */
  watch(body: unknown): Bytes
}

const PARALLEL_REQUESTS = 20
const RETRIES = 4

/** Every request goes through here: one budget, one pause for rate limits, retries, and a watch for stalls. */
export class Client {
  private readonly octokit: ReturnType<typeof getOctokit>
  readonly budget: Budget
  private readonly limit = pLimit(PARALLEL_REQUESTS)

  constructor(private readonly connection: Connection) {
    const { token, apiUrl } = connection
    const silent = (): void => undefined
    const log = { debug: silent, info: silent, warn: silent, error: silent }
    this.octokit = getOctokit(token, {
      baseUrl: apiUrl.replace(/\/+$/, ''),
      userAgent: 'flake-triage',
      log,
      request: { fetch: fetchFrom }
    })
    this.budget = new Budget(connection)
  }

  /** `check` throws if the answer has the wrong shape, which is then asked for again. */
  get<T>(path: string, query: Query, need: Need, check: (body: T) => boolean = Boolean, retries = RETRIES): Promise<T> {
    return this.attempt(need, retries, async exchange => {
      const body = await this.json<T>(await this.send('GET', path, query, exchange), exchange)
      if (!check(body)) throw new Error('the answer was incomplete')
      return body
    })
  }

  /** A write is sent again only after a rate limit, which GitHub answers before it acts. */
  write<T>(method: 'POST' | 'PATCH' | 'DELETE', path: string, body?: object): Promise<T> {
    return this.attempt('essential', 0, async exchange =>
      this.json<T>(await this.send(method, path, { data: body }, exchange), exchange, '{}')
    )
  }

  /** Each attempt asks for a new signed URL, which gets no token, and starts `consume` afresh. */
  download<T>(path: string, consume: Consumer<T>): Promise<T> {
    return this.attempt('evidence', RETRIES, async exchange => {
      const answer = await this.send('GET', path, {}, exchange, 'manual')
      const { location } = answer.headers
      if (!location) return consume(exchange.watch(answer.data), undefined)
      const { status, body, headers } = await fetchFrom(location, { signal: exchange.signal })
      if (status === 404 || status === 410)
        throw new Refused(status, `HTTP ${status}: it has expired or was never stored`)
      if (status !== 200) throw new Error(`the storage answered HTTP ${status}`)
      return consume(exchange.watch(body), Number(headers.get('content-length')) || undefined)
    })
  }

  private async send(
    method: string,
    url: string,
    parameters: object,
    { signal }: Exchange,
    redirect: RequestRedirect = 'follow'
  ): ReturnType<typeof this.octokit.request> {
    try {
      const answer = await this.octokit.request({
        ...parameters,
        method,
        url,
        request: { signal, redirect, parseSuccessResponseBody: false }
      })
      this.budget.noteQuota(answer.headers)
      return answer
    } catch (error) {
      throw classify(error)
    }
  }

  /** Read here, since the API client takes a body that is cut short for an empty one. */
  private async json<T>({ data }: { data: unknown }, exchange: Exchange, empty = ''): Promise<T> {
    const body = await text(exchange.watch(data))
    try {
      return JSON.parse(body || empty) as T
    } catch {
      throw new Error('the answer was cut short')
    }
  }

  private attempt<T>(need: Need, retries: number, work: (exchange: Exchange) => Promise<T>): Promise<T> {
    let failures = 0
    const once = async (): Promise<T> => {
      await this.budget.spend(need)
      try {
        return await this.watched(need, work)
      } catch (error) {
        if (error instanceof RateLimited) this.budget.pause(error.until)
        throw error instanceof Unreadable || error instanceof RateLimited ? error : new Error(safeMessage(error))
      }
    }
    return pRetry(() => this.limit(once), {
      retries: retries + RETRIES,
      minTimeout: this.connection.backOffMs ?? 250,
      maxTimeout: 4000,
      shouldRetry: ({ error }) =>
        error instanceof RateLimited || (!(error instanceof Unreadable) && ++failures <= retries)
    })
  }

  private async watched<T>(need: Need, work: (exchange: Exchange) => Promise<T>): Promise<T> {
    const controller = new AbortController()
    const stall = setTimeout(
      () => controller.abort(new Error('the connection stalled')),
      this.connection.stallMs ?? 20_000
    )
    const deadline = setTimeout(
      () => controller.abort(new OutOfBudget('the time allowed (max-minutes) ran out')),
      this.budget.msLeft(need)
    )
    async function* watch(body: unknown): Bytes {
      for await (const chunk of (body || []) as Bytes) {
        stall.refresh()
        yield chunk
      }
    }
    try {
      return await work({ signal: controller.signal, watch })
    } catch (error) {
      const failure: unknown = controller.signal.aborted ? controller.signal.reason : error
      controller.abort()
      throw failure
    } finally {
      clearTimeout(stall)
      clearTimeout(deadline)
    }
  }
}
