const BUCKET_BITS = 12

/** Reads only a few characters, among them the last ones, in which the names of tests mostly differ. */
const bucketOf = (name: string): number =>
  Math.imul(
    (name.length << 24) ^
      (name.charCodeAt(name.length - 1) << 18) ^
      (name.charCodeAt(name.length - 2) << 12) ^
      (name.charCodeAt(name.length - 3) << 6) ^
      name.charCodeAt(name.length >> 1),
    0x9e3779b1
  ) >>>
  (32 - BUCKET_BITS)

/** A set of a few test names that is asked about very many. It rules out most of them without hashing the whole name. */
export class NameSet {
  private readonly names = new Set<string>()
  private buckets: Uint8Array | undefined

  add(name: string): void {
    this.names.add(name)
    this.buckets ??= new Uint8Array(2 ** BUCKET_BITS)
    this.buckets[bucketOf(name)] = 1
  }

  has(name: string): boolean {
    return this.buckets?.[bucketOf(name)] === 1 && this.names.has(name)
  }
}
