export const runHistory = (..._: unknown[]): Promise<void> => Promise.reject(new Error('not built'))
