const Z = 1.959964

/** The 95% Wilson interval of a rate. */
export function wilson(failures: number, total: number): { low: number; high: number } {
  if (total === 0) return { low: 0, high: 1 }
  const rate = failures / total
  const spread = (Z * Z) / total
  const centre = (rate + spread / 2) / (1 + spread)
  const half = (Z * Math.sqrt((rate * (1 - rate) + spread / 4) / total)) / (1 + spread)
  return { low: failures === 0 ? 0 : centre - half, high: failures === total ? 1 : centre + half }
}
