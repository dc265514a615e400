#!/usr/bin/env node
require('./flake-triage.js')['cli']()
