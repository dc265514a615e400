require('./flake-triage.js')['main']()
