import { createHash } from 'node:crypto'

/** Stands for a text that is compared but not kept. */
export const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32)
