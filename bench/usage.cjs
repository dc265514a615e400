// Loaded into each measured process, to note its peak memory in KiB and its processor time in microseconds.
const { existsSync, readFileSync, writeFileSync } = require('node:fs')

// On Linux, `maxRSS` would include the size of the benchmark itself at the fork.
const STATUS = '/proc/self/status'
const peak = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1] : String(process.resourceUsage().maxRSS)

// Threads end before the process does, so the last figures written are the whole ones.
process.on('exit', () => {
  const { user, system } = process.cpuUsage()
  writeFileSync(process.env.USAGE_FILE, `${peak()} ${user + system}`)
})
