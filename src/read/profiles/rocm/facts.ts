import type { FactRow } from '../../../model/reading.ts'

/** What amd-smi, hipInfo and ROCm's test scripts print. */
// prettier-ignore
export const facts: readonly FactRow[] = [
  { pattern: /^\s{0,20}(?:TARGET_GRAPHICS_VERSION|gcnArchName|Name): +(gfx\w+)/, note: ({ traits }, name) => (traits.architecture ??= name), example: '        TARGET_GRAPHICS_VERSION: gfx942' },
  { pattern: /^\s{0,20}NUM_COMPUTE_UNITS: +(\d+)/, note: ({ traits }, units) => (traits.computeUnits ??= units), example: '        NUM_COMPUTE_UNITS: 304' },
  { pattern: /^multiProcessorCount: +(\d+)/, note: ({ traits }, units) => (traits.computeUnits ??= `${units} processors`), example: 'multiProcessorCount:              32' },
  { pattern: /^ {8}VERSION: (\d+\.\d+[\w.-]*)$/, note: ({ traits }, version) => (traits.driver ??= version), example: '        VERSION: 6.16.13' },
  { pattern: /^# AMDGPU_FAMILIES: .{1,200} -> GPU Architecture: (gfx\w+)/, note: (facts, gpuFamily) => (facts.selection = { gpuFamily, ...facts.selection }), example: '# AMDGPU_FAMILIES: gfx94X-dcgpu -> GPU Architecture: gfx94X' },
  { pattern: /^# Running: ctest .{1,1000} --tests-information (\d+),,(\d+)/, note: (facts, index, count) => (facts.selection = { entryShard: { index: Number(index), count: Number(count) }, ...facts.selection }), example: '# Running: ctest -L ^standard$ -LE ex_gpu -V --tests-information 3,,4' },
  { pattern: /^# Using GPU suite label: (ex_gpu_\w+)/, note: (facts, label) => (facts.gpuLabel ??= label), example: '# Using GPU suite label: ex_gpu_gfx110X' },
  { pattern: /^# No GPU suite found for (gfx\w+),/, note: (facts, family) => (facts.gpuLabel ??= `ex_gpu_${family}`), example: '# No GPU suite found for gfx94X, excluding all ex_gpu tests' },
  { pattern: /^\s{0,8}(python3? \S*reproduce_test_failure\.py (?!.*--print-cmd).*)/, note: (facts, command) => (facts.reproduce = command.replace(/ +/g, ' ')), example: '  python build_tools/github_actions/reproduce_test_failure.py --run-id 1 --repository ROCm/TheRock' }
]
