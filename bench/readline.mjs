// The yardstick for logs: a bare readline loop with one regex.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

let failed = 0
const lines = createInterface({ input: createReadStream(process.argv[2]), crlfDelay: Infinity })
for await (const line of lines)
  if (/FAILED {2}\] .* ms\)| FAILED +\[|Z FAIL: |✕|--- FAIL|\.\.\. FAILED|s <<< FAILURE!$|Z not ok /.test(line))
    failed++
console.log(failed)
