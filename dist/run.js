require('./on-demand.js').modules['src/action/run-main.ts']()
