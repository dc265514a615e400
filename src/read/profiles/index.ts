import type { Profile } from './profile.ts'
import { rocm } from './rocm/index.ts'

export const PROFILES: readonly Profile[] = [rocm]
