require('./flake-triage.js').start['run']()
