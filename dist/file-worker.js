require('./flake-triage.js')['file-worker']()
