/** A failure from its message, or from some of its fields. */
export const failureOf = fields => ({
  kind: 'failure',
  message: '',
  excerpt: '',
  ...(typeof fields === 'string' ? { message: fields } : fields)
})

/** A place from `file:line`. */
export function placeOf(text, more = {}) {
  const [, file, line] = /^(.*):(\d+)$/.exec(text)
  return { file, line: Number(line), ...more }
}

export const firstLineDiffers = (here, before) => {
  const shown = line => (line === undefined ? 'missing' : `\`${line}\``)
  return `The first line that differs is ${shown(here)} here, and ${shown(before)} on the base.`
}
