// Loaded into each measured process, to note its peak memory in KiB.
if (require('node:worker_threads').isMainThread)
  process.on('exit', () =>
    require('node:fs').writeFileSync(process.env.PEAK_FILE, String(process.resourceUsage().maxRSS))
  )
