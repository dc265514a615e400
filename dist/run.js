require('./flake-triage.js')['run']()
