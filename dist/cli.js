#!/usr/bin/env node
require('./command.js').modules['src/cli/main.ts']()
