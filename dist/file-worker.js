require('./reports.js').modules['src/collect/files/file-worker.ts']()
