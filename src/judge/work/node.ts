/** `ran` also stands for work that would not have run without the failure either. */
export type WorkState = 'ran' | 'skipped' | 'unknown'

/** One piece of the work that a run had planned: a job, one of its steps, a command of that step, or its tests. */
export interface WorkNode {
  /** A noun phrase, such as "the step `Lint`" or "12 other tests". */
  name: string
  state: WorkState
  /** Whether it is known to say nothing about a change, as an upload does. */
  harmless?: boolean
  /** What is not known about it, and which fact would settle that. */
  doubt?: string
  /** The edit that would let it run after a failure, as a phrase such as "add `-k`". */
  remedy?: string
  parts?: WorkNode[]
}

/** The work in a tree that is not known to have run or to be harmless. Any such work rules out an excuse. */
export const unvouched = (node: WorkNode): WorkNode[] =>
  node.state === 'ran' ? (node.parts ?? []).flatMap(unvouched) : node.harmless ? [] : [node]
