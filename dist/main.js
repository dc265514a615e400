require('./action.js').modules['src/main.ts']()
