require('./on-demand.js').modules['src/publish/upload-worker.ts']()
