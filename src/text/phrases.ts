/** Helpers for the sentences that rules and renderers write. */

export const number = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ',')

export const count = (value: number, singular: string, plural = `${singular}s`): string =>
  `${number(value)} ${value === 1 ? singular : plural}`

export const clip = (text: string, chars: number): string =>
  text.length > chars ? `${text.slice(0, chars - 1)}…` : text

/** Marks text from outside in a sentence. Renderers show what stands between backticks as literal text. */
export const quote = (text: string): string =>
  `\`${clip(text, 200).replace(/`/g, "'").replace(/\s+/g, ' ').trim() || '?'}\``

export function list(items: readonly string[], most = 4): string {
  const shown = items.length > most ? [...items.slice(0, most), `${number(items.length - most)} more`] : items
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  if (ms < 10_000) return `${(ms / 1000).toFixed(1)} s`
  if (ms < 120_000) return `${Math.round(ms / 1000)} s`
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`
}

export const percent = (share: number): string => `${(share * 100).toFixed(1).replace(/\.0$/, '')}%`

export const shortSha = (sha: string): string => sha.slice(0, 7)

export const isoDay = (at: number): string => new Date(at).toISOString().slice(0, 10)

/** `12 Oct`, from an ISO date. */
export const shortDay = (day: string): string => new Date(day).toUTCString().slice(5, 11).replace(/^0/, '')
