/** Shapes of credentials. The first group, where there is one, is context that stays. */
export const SECRET_SHAPES: readonly RegExp[] = [
  /()\b(?:gh[pousr]_\w{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}|npm_[A-Za-z\d]{30,}|pypi-[\w-]{40,}|hf_[A-Za-z\d]{30,})/g,
  /()\b(?:(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{30,}|xox[abeprs]-[\w-]{10,}|sk-[\w-]{24,}|[sr]k_(?:live|test)_\w{16,})/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----)(?:\s{0,2}[A-Za-z\d+/=]{16,})*/g,
  /(:\/\/[^\s/:@]{0,100}:)[^\s/@]{1,200}(?=@)/g,
  /([?&](?:sig|signature|x-amz-(?:signature|credential|security-token)|x-goog-signature|jwt|key)=)[^\s&"'`]+/gi,
  /(\bauthorization["']?[:=] ?["']?(?:[a-z]{3,10} )?|\bbearer )[\w+/=.~-]{8,}/gi,
  /((?:passw(?:or)?d|secret|token|(?:api|access|account|private|secret)[_-]?key)["']? ?[:=] ?["']?)[^\s"'`,;&]{8,}/gi
]

/** GitHub masks secrets in logs but not in artifacts, so everything that is kept of either goes through here. */
export const redact = (text: string): string =>
  SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, '$1***'), text)
