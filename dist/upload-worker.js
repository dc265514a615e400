require('./on-demand.js').modules['src/github/publish/upload-worker.ts']()
