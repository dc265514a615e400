// Simulated runs of several libraries on a fleet of GPU machines.
import { shard, somePod, suite } from '../support/scenes.js'
import { between, on } from '../support/simulate.js'

export const HANG = () =>
  `HW Exception by GPU node-${between(2, 9)} (Agent handle: 0x55e1${between(1e7, 9e7)}) reason :GPU Hang`
export const MEMORY_FAULT = () =>
  `Memory access fault by GPU node-${between(2, 9)} (Agent handle: 0x55e1${between(1e7, 9e7)}) on address 0x7f10a2000000. Reason: Unknown.`

export const lib = (name, n = 1) => shard(n, 'gfx94X-dcgpu', 'Linux', name)

export const passes = (list, where = somePod()) => on(where, suite(list))

/** A GPU fault ends the program in the test at `index`. */
export const faults = (list, index, where = somePod(), line = HANG) =>
  on(where, suite(list, { crash: list[index].name, crashText: [line()] }))
