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

export interface Counts {
  failures: number
  executions: number
}

export const rateOf = (failures: number, executions: number): Counts & ReturnType<typeof wilson> => ({
  failures,
  executions,
  ...wilson(failures, executions)
})

/** Stirling's series, which is exact to 12 digits from 16 on. */
function logFactorial(n: number): number {
  if (n < 16) return n < 2 ? 0 : Math.log(n) + logFactorial(n - 1)
  const correction = 1 / (12 * n) - 1 / (360 * n ** 3) + 1 / (1260 * n ** 5)
  return n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + correction
}

const logChoose = (n: number, k: number): number => logFactorial(n) - logFactorial(k) - logFactorial(n - k)

/** The chance of this many failures or more in so many executions, if each fails at the given rate. */
export function chanceOfAtLeast({ failures, executions }: Counts, rate: number): number {
  if (failures === 0 || rate >= 1) return 1
  let chance = 0
  for (let exactly = failures; exactly <= executions; exactly++)
    chance += Math.exp(
      logChoose(executions, exactly) + exactly * Math.log(rate) + (executions - exactly) * Math.log(1 - rate)
    )
  return Math.min(1, chance)
}

/** Fisher's exact test, one-sided: the chance that `high` gets this many of the failures or more, if both fail alike. */
export function fisher(high: Counts, low: Counts): number {
  const failures = high.failures + low.failures
  const ways = logChoose(high.executions + low.executions, failures)
  let chance = 0
  for (let share = high.failures; share <= Math.min(failures, high.executions); share++)
    chance += Math.exp(logChoose(high.executions, share) + logChoose(low.executions, failures - share) - ways)
  return Math.min(1, chance)
}

/** The fewest executions without a failure that Fisher's test tells from `failing`, which must hold a failure. */
export function cleanExecutionsNeeded(failing: Counts, level: number): number {
  const settles = (executions: number): boolean => fisher(failing, { failures: 0, executions }) < level
  let [tooFew, enough] = [0, 1]
  while (!settles(enough)) [tooFew, enough] = [enough, enough * 2]
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2)
    if (settles(middle)) enough = middle
    else tooFew = middle
  }
  return enough
}
