// Writes the JSON Schemas of the config file and the report into schemas/, or into the folder given.
import { mkdirSync, writeFileSync } from 'node:fs'
import { toJsonSchema } from '@valibot/to-json-schema'
import { build } from 'esbuild'
import { createGenerator } from 'ts-json-schema-generator'

const folder = process.argv[2] ?? 'schemas'
const write = (name, schema) => writeFileSync(`${folder}/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`)

const { outputFiles } = await build({
  entryPoints: ['src/read/settings/config-schema.ts'],
  bundle: true,
  format: 'esm',
  write: false
})
const { CONFIG_FILE } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)

mkdirSync(folder, { recursive: true })
write('config', toJsonSchema(CONFIG_FILE))
write(
  'report',
  createGenerator({ path: 'src/model/report.ts', skipTypeCheck: true, additionalProperties: true }).createSchema(
    'Report'
  )
)
