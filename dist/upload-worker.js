require('./flake-triage.js').start['upload-worker']()
