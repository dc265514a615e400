// Loaded into each measured process, to note its peak memory in KiB.
const { existsSync, readFileSync, writeFileSync } = require('node:fs')

// On Linux, `maxRSS` would include the size of the benchmark itself at the fork.
const STATUS = '/proc/self/status'
const peak = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1] : String(process.resourceUsage().maxRSS)

// Threads end before the process does, so the last figure written is the whole one.
process.on('exit', () => writeFileSync(process.env.PEAK_FILE, peak()))
