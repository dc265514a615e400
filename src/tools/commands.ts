/** A failed test to run again. */
export interface Selection {
  test: string
  /** Tests to run before it in the same process, the nearest first. */
  suspects: string[]
  /** The shuffle seed of the failure. */
  seed?: number
  /** The command that runs the entry which holds the test, if there is one. */
  entryCommand?: string
}

/** A block of text for the user to paste. */
export interface Offer {
  title: string
  language: string
  text: string
  note?: string
}

export interface Commands {
  /** A shell line that runs just the selection. */
  select(selection: Selection): string | undefined
  /** How to leave the tests out of a run. Tests that hang must not be started at all. */
  exclude?(tests: string[], hang: boolean): Offer
}
