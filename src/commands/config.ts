import { readFile } from 'node:fs/promises'
import { messageOf, UserError } from '../model/errors.ts'
import type { ConfigFile } from '../pipeline.ts'
import { DEFAULT_CONFIG_PATH, type Settings } from '../settings/settings.ts'

/** The file of `--config`, which must exist, or else the default one under the current folder, which need not. */
export const localConfig = ({ config }: Settings): ConfigFile => ({
  path: config || DEFAULT_CONFIG_PATH,
  read: () =>
    readFile(config || DEFAULT_CONFIG_PATH).catch((error: unknown) => {
      if (config) throw new UserError(`The config file cannot be read: ${messageOf(error)}`)
      return undefined
    })
})
