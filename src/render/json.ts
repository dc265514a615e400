const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`

/** JSON that is safe to print: it holds no raw control character and no command for a runner. */
export const renderJson = (value: unknown): string =>
  `${JSON.stringify(value)
    .replaceAll('##[', `##${escaped('[')}`)
    .replace(/[\u007f-\u009f]/g, escaped)}\n`
