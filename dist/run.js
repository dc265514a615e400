require('./on-demand.js').modules['src/run-action.ts']()
