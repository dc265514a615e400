/** A name or pattern in a file of quarantined tests, and where the file keeps it from running. */
export interface QuarantineEntry {
  pattern: string
  source: string
  /** A GPU or a family of them, where `X` stands for any digit, as in gfx120X. */
  gpu?: string
  os?: string
}
