require('./flake-triage.js').start['main']()
