require('./reports.js').modules['src/collect/file-worker.ts']()
