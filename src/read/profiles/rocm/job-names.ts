import type { JobNaming } from '../../../text/names.ts'

/** The architecture of each data-centre GPU, by the start of its product name. */
const PRODUCTS = Object.entries({ mi100: 'gfx908', mi2: 'gfx90a', mi30: 'gfx942', mi32: 'gfx942', mi35: 'gfx950' })

/** `gfx94X-dcgpu` becomes `gfx94x`, and `mi325` becomes `gfx942`. */
function architectureOf(name: string): string {
  const spelt = name.toLowerCase().replace(/-.*/, '')
  return PRODUCTS.find(([product]) => spelt.startsWith(product))?.[1] ?? spelt
}

/** A family such as gfx110X holds every architecture that has one more character in place of the X. */
const holds = (family: string, architecture: string): boolean =>
  family.endsWith('x') && family.slice(0, -1) === architecture.slice(0, -1)

function isSameGpu(first: string, second: string): boolean {
  const [a, b] = [architectureOf(first), architectureOf(second)]
  return a === b || holds(a, b) || holds(b, a)
}

/** The family that ROCm builds a GPU in, in lower case: gfx942 is in gfx94x, and gfx950 is a family of its own. */
const gpuFamily = (name: string): string => architectureOf(name).replace(/^(gfx(?:94|101|103|110|120))\w$/, '$1x')

export const jobNames: JobNaming = {
  gpuFamily,
  gpu: /(?<![a-z\d])(?:gfx\d[\da-fx]{1,3}(?:-(?:dcgpu|[di]gpu|all))?|mi\d{3}[ax]?)(?![a-z\d])/gi,
  isSameGpu,
  // As in `Linux (hipblaslt,miopen | gfx94X-dcgpu) / Test miopen`.
  changedProjects: /(?<=^[\w:. -]{1,40}\()[\w/, -]{1,2000}(?=\| *gfx[^)]{0,100}\) \/ )/i,
  // `Linux::release` is the usual build, which the older pipeline does not name.
  filler: /::release\b|\btherock\b|\bmulti-arch\b/gi
}
