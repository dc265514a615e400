require('./flake-triage.js')['upload-worker']()
