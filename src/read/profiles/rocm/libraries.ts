/** ROCm's libraries, grouped with their wrappers and with those that do most of their work through them. */
const GROUPS: Record<string, string[]> = {
  blas: ['rocblas', 'hipblas', 'hipblaslt', 'tensile', 'tensilelite', 'rocroller', 'rocsolver', 'hipsolver'],
  sparse: ['rocsparse', 'hipsparse', 'hipsparselt', 'rocalution'],
  fft: ['rocfft', 'hipfft'],
  random: ['rocrand', 'hiprand'],
  primitives: ['rocprim', 'hipcub', 'rocthrust'],
  miopen: ['miopen', 'hipdnn', 'migraphx', 'composablekernel']
}
const GROUP_OF = new Map(Object.entries(GROUPS).flatMap(([group, names]) => names.map(name => [name, group] as const)))

export const libraryGroupOf = (word: string): string | undefined => GROUP_OF.get(word)
