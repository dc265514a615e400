import type { JobNaming } from '../../model/names.ts'

/** The architectures of each data-centre GPU, by its product name. */
const PRODUCTS: Record<string, string> = {
  mi100: 'gfx908',
  mi2: 'gfx90a',
  mi30: 'gfx94x',
  mi32: 'gfx94x',
  mi35: 'gfx950'
}

/** gfx942, gfx94X-dcgpu and mi325 are one family. gfx950, gfx1151 and others are each a family of their own. */
function gpuFamily(name: string): string {
  const spelt = name.toLowerCase().replace(/-.*/, '')
  const product = Object.keys(PRODUCTS).find(prefix => spelt.startsWith(prefix))
  return PRODUCTS[product ?? ''] ?? spelt.replace(/^(gfx(?:94|101|103|110|120))\w$/, '$1x')
}

export const jobNames: JobNaming = {
  gpu: /(?<![a-z\d])(?:gfx\d[\da-fx]{1,3}(?:-(?:dcgpu|[di]gpu|all))?|mi\d{3}[ax]?)(?![a-z\d])/gi,
  gpuFamily,
  changingParts: [
    // The projects that a change touched, as in `Linux (hipblaslt,miopen | gfx94X-dcgpu) / Test miopen`.
    /(?<=^[\w:. -]{1,40}\()[\w/, -]{1,2000}\|(?= *gfx[^)]{0,100}\) \/ )/g
  ]
}
