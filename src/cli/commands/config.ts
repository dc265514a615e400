import { readFile } from 'node:fs/promises'
import { causeOf, UserError } from '../../text/errors.ts'
import type { ConfigFile } from '../../pipeline.ts'
import { DEFAULT_CONFIG_PATH, type Settings } from '../../read/settings/settings.ts'

/** The config file on this machine. A file given with `--config` must exist; the default file is optional. */
export const localConfig = ({ config }: Settings): ConfigFile => ({
  path: config || DEFAULT_CONFIG_PATH,
  read: () =>
    readFile(config || DEFAULT_CONFIG_PATH).catch((error: unknown) => {
      if (config) throw new UserError(`The config file ${config} cannot be read: ${causeOf(error)}.`)
      return undefined
    })
})
