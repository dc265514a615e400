export type IsolateVerdict = 'order-dependent' | 'fails-alone' | 'flaky' | 'not-reproduced'

export interface Diagnosis {
  verdict: IsolateVerdict
  /** In the order that they ran. */
  polluters: string[]
}

/** Each is one launch, and tells whether the test failed. */
export interface Trials {
  /** The test after just these. With `asOffered`, by the very command that would be offered for them. */
  after(tests: string[], asOffered?: boolean): Promise<boolean>
  /** The whole program, in the order that failed. */
  whole(): Promise<boolean>
}

/** A polluter is most often close before its victim. One launch tells whether it is among this many. */
const NEAR = 16
const MOST_POLLUTERS = 10
const TRIES_ALONE = 5
const TRIES_WHOLE = 6
const MOST_EXTRA_CHECKS = 2
const FLAKY: Diagnosis = { verdict: 'flaky', polluters: [] }

async function failsEachTime(trial: () => Promise<boolean>, tries: number): Promise<boolean> {
  for (let attempt = 0; attempt < tries; attempt++) if (!(await trial())) return false
  return true
}

/**
 * How many of the candidates, from the first on, it takes to make the test fail beside those already found. It fails
 * with all of them and passes with none. The `guesses` are tried before halving.
 */
async function fewestThatFail(
  found: string[],
  candidates: string[],
  guesses: number[],
  trials: Trials
): Promise<number> {
  let [tooFew, enough] = [0, candidates.length]
  while (enough - tooFew > 1) {
    const size = guesses.find(guess => guess > tooFew && guess < enough) ?? Math.floor((tooFew + enough) / 2)
    if (await trials.after([...found, ...candidates.slice(0, size)])) enough = size
    else tooFew = size
  }
  return enough
}

/** Some candidates that make the test fail together, none of which can be spared. Undefined if the results do not add up. */
async function findPolluters(all: string[], guesses: number[], trials: Trials): Promise<string[] | undefined> {
  const found: string[] = []
  let candidates = all
  while (candidates.length > 0 && found.length < MOST_POLLUTERS) {
    // The last of the fewest is needed, and any other that is needed comes before it.
    candidates = candidates.slice(0, await fewestThatFail(found, candidates, found.length > 0 ? [] : guesses, trials))
    found.push(...candidates.splice(-1))
    if (await trials.after(found, true)) return found
    if (candidates.length === 0 || !(await trials.after([...found, ...candidates]))) return undefined
  }
  return undefined
}

/** Where it takes several tests, fewer of the others may do it too. */
async function fewest(found: string[], candidates: string[], trials: Trials): Promise<string[]> {
  const others = candidates.filter(test => !found.includes(test))
  if (found.length === 1 || others.length === 0 || !(await trials.after(others))) return found
  const rival = await findPolluters(others, [], trials)
  return rival && rival.length < found.length ? rival : found
}

/**
 * A search that ends soon is the likeliest to have been led by luck, so some of the launches that it saved go to
 * further checks. It is measured against the longest search for that many polluters.
 */
function extraChecks(launches: number, polluters: number, candidates: number): number {
  const longest = polluters * (Math.ceil(Math.log2(candidates + 1)) + 4) + 1
  return Math.min(MOST_EXTRA_CHECKS, Math.floor((longest - launches) / 2))
}

/** Finds out why a test failed after the `earlier` tests. The `suspects` among them are tried first. */
export async function diagnose(earlier: string[], suspects: string[], given: Trials): Promise<Diagnosis> {
  let launches = 0
  const trials: Trials = {
    whole: () => given.whole(),
    after(tests, asOffered) {
      launches++
      return given.after(tests, asOffered)
    }
  }
  const alone = (): Promise<boolean> => trials.after([], true)
  if (await alone())
    return (await failsEachTime(alone, TRIES_ALONE - 1)) ? { verdict: 'fails-alone', polluters: [] } : FLAKY
  const likely = suspects.filter(test => earlier.includes(test))
  const candidates = [...new Set([...likely, ...earlier.toReversed()])]
  const found = await findPolluters(candidates, [new Set(likely).size || NEAR, 1], trials)
  if (!found)
    return (await failsEachTime(() => trials.whole(), TRIES_WHOLE))
      ? { verdict: 'order-dependent', polluters: [] }
      : FLAKY
  const polluters = await fewest(found, candidates, trials)
  // A flake can lead the search anywhere, so they must fail it once more, and it must pass again without them.
  const withPolluters = (): Promise<boolean> => trials.after(polluters, true)
  if (!(await withPolluters()) || (await alone())) return FLAKY
  const extra = extraChecks(launches, polluters.length, Math.max(NEAR, candidates.length))
  if ((extra > 0 && !(await withPolluters())) || (extra > 1 && (await alone()))) return FLAKY
  return { verdict: 'order-dependent', polluters: earlier.filter(test => polluters.includes(test)) }
}
