/** What often differs between failures with one cause. */
const NOISE: readonly [RegExp, string][] = [
  [/\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d[\d.,]*z?|\b\d\d:\d\d:\d\d[\d.,]*|(?<=\bdatetime\()\d{4}(?:, \d+){6}/g, '<time>'],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/g, '<id>'],
  // Eight hex digits are more often a status code or a bit pattern, and digits after a point are a fraction.
  [
    /(?<=\b(?:at|address|addr|ptr|pointer|handle)[ :=]{1,3})0x[\da-f]+|\b0x(?![\da-f]{8}\b)[\da-f]{5,}\b|(?<![\w.])(?=[a-f]{0,20}\d)[\da-f]{12,}\b(?!\.\d)/g,
    '<address>'
  ],
  // The JVM prints an object as its class and its hash code.
  [/(?<=[\w;]@)[\da-f]{6,8}\b(?![.-]\w)/g, '<address>'],
  // A temporary file's name is kept unless it looks random.
  [
    /(?<![\w.-])(?:[a-z]:)?(?:[\\/][\w.~-]{1,60}){0,6}[\\/](?:_?te?mp|var[\\/]folders)(?=[\\/])[^\s'":]*?([\\/](?!tmp)[a-z_]{1,40}\.[a-z]{1,5})?(?![^\s'":])/g,
    '<temporary>$1'
  ],
  [/\b(localhost|127\.0\.0\.1|0\.0\.0\.0):\d{4,5}\b/g, '$1:<port>'],
  // The start of a path depends on the machine, and its line on the commit.
  [/(?<![\w.>-])(?:[a-z]:)?(?:[\\/]{1,2}[\w.+@~-]{1,100}){1,40}(?=[\\/]{1,2}[\w.+@~-]{1,100}[\\/]{1,2}[\w.+-])/g, ''],
  [/(\.[a-z]{1,4})(?::\d+){1,2}|(\.[a-z]{1,4})\(\d+(?:,\d+)?\)/g, '$1$2'],
  [
    /\b(node|gpu|device|pid|tid|thread|process|port|index|idx|element|line|seed|worker|gw|rank)([ :=#'-]{0,3})\d+|==\d+==|(?<=[\w\]])\[\d+\]/g,
    '$1$2#'
  ]
]

/**
 * The text in lower case, with its times, identifiers, addresses and machine-specific paths masked. It groups failures,
 * and masks too much to show that two are the same.
 */
export const maskNoise = (text: string): string =>
  NOISE.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text.toLowerCase())
