require('./flake-triage.js').start['file-worker']()
