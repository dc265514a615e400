/**
 * The reader's place: what is searched for, ticked, opened and paged to. It is kept in the browser's history, so that
 * Back and Reload build the same page again, and the browser can then scroll to where it was.
 */

type Value = string | number | boolean

const place = new Map(Object.entries((history.state ?? {}) as Record<string, Value>))

function save(): void {
  try {
    history.replaceState(Object.fromEntries(place), '')
  } catch {
    // Browsers limit how often a page may do this. The next change saves the whole place.
  }
}

/** A link within the page makes a new entry in the history, which starts empty. */
export const keepPlaceAcrossLinks = (): void => addEventListener('hashchange', save)

export interface Kept<T> {
  get(): T
  set(value: T): void
}

/** One part of the place. The key must name the same thing each time that the page is built. */
export function kept<T extends Value>(key: string, initial: T): Kept<T> {
  const get = (): T => (place.get(key) as T | undefined) ?? initial
  return {
    get,
    set(value) {
      if (value === get()) return
      place.set(key, value)
      save()
    }
  }
}
