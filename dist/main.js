require('./action.js').modules['src/action/main.ts']()
