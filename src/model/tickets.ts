/** What a ticket is about. A family of tests goes by one name, and a job by its lane. */
export interface Topic {
  of: 'tests' | 'jobs' | 'host'
  names: string[]
  /** Where it went wrong. A pass anywhere else says nothing of it. */
  lanes: string[]
}

export interface Seen {
  /** When its run began, in ISO 8601. */
  at: string
  /** The job, and its run. */
  url: string
  runUrl: string
}

/** How near a topic is to counting as fixed, by the evidence that a quarantined test needs for its release. */
export interface Standing {
  state: 'release' | 'passing' | 'failing' | 'unseen'
  cleanRuns: number
  neededRuns: number
}

/** Which runs a ticket is kept from. A history of other runs leaves it alone. */
export interface TicketScope {
  branch: string
  /** The files of the workflows. None means all. */
  workflows: string[]
}

/** An issue that flake-triage has written. */
export interface Ticket {
  number: number
  url: string
  scope: TicketScope
  topic: Topic
  title: string
  /** Without the marker. */
  body: string
  updatedAt: number
  /** Absent while it is open. */
  closedAt?: number
  /** Whether a person closed it as not planned, or as a duplicate. */
  declined: boolean
}

export type TicketLink = Pick<Ticket, 'url' | 'topic'>

/** What one go did to a ticket, or would do. */
export interface TicketChange {
  action: 'open' | 'reopen' | 'close' | 'update' | 'keep'
  title: string
  /** Absent until it is opened. */
  url?: string
  /** Whether the action was carried out. */
  done: boolean
  /** For an open ticket of a flake or a hang: the arguments with which `flake-triage quarantine` sets it aside. */
  quarantine?: { run: string; test: string }
}

/** A ticket whose known issues can go. */
export interface Lift {
  ticket: string
  why: 'closed' | 'expired' | 'released'
  command: string
}
