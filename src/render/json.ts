/** JSON that is safe to print: it holds no raw control character and no command for a runner. */
export const renderJson = (value: unknown, indent = 1): string =>
  `${JSON.stringify(value, null, indent).replace(/(?<=##)\[|[\u007f-\u009f]/g, char => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`
