import type { StepOutput } from '../model/reading.ts'
import type { Stamp } from '../output/lines.ts'
import type { Output } from '../output/output.ts'

/** Reads a step's output together with the marks that `flake-triage run` wrote into it. */
export class MarkedOutput {
  constructor(private readonly first: Output) {}

  /** Returns true if the line is a mark or a test tool took it. */
  read(text: string, stamp: Stamp): boolean {
    return this.first.read(text, stamp)
  }

  /** Adds what the marks tell to the step, whose own output has been closed. */
  amend(step: StepOutput): StepOutput {
    return step
  }
}
