import { HttpClient } from '@actions/http-client'
import { fetch, type RequestInit } from 'undici'
import { entryOf } from '../model/collections.ts'

const clients = new Map<string, HttpClient>()

/** Fetches through the proxy that the environment names for this host. Storage hosts may differ from the API in that. */
export function fetchFrom(url: string, options: RequestInit): ReturnType<typeof fetch> {
  const client = entryOf(clients, new URL(url).origin, () => new HttpClient(undefined, [], { keepAlive: true }))
  return fetch(url, { ...options, dispatcher: client.getAgentDispatcher(url) })
}
