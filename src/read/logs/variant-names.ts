/** A build variant is a way to build the same code that changes how it behaves, such as `debug` or `asan`. */

/** The variant of a job that names none. */
export const USUAL_VARIANT = 'release'

const BUILD_TYPE = /^(?:release|debug|relwithdebinfo|minsizerel)$/
const SANITIZERS = new Map(
  Object.entries({
    address: 'asan',
    hwaddress: 'hwasan',
    leak: 'lsan',
    memory: 'msan',
    thread: 'tsan',
    undefined: 'ubsan'
  })
)

export const isSanitizer = (word: string): boolean => /^(?:(?:hw)?[almt]san|ubsan|sanitizer)$/.test(word)
const isVariant = (word: string): boolean => BUILD_TYPE.test(word) || (isSanitizer(word) && word !== 'sanitizer')

/** The variants that a text names. In a list of sanitizers, they also go by what they check, such as `address`. */
export function variantsIn(text: string, listsSanitizers = false): string[] {
  const words = text.toLowerCase().split(/[^a-z]+/)
  const named = words.flatMap(word => (isVariant(word) ? word : (listsSanitizers && SANITIZERS.get(word)) || []))
  return named.length === 0 && words.some(word => /^sanitizers?$/.test(word)) ? ['sanitizer'] : named
}
