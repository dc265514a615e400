name: flake-triage run
description: Runs a test command, takes the stacks of a hang, and runs the tests that a hang or a crash left
branding:
  icon: play
  color: orange

inputs:
  command:
    description: The test command. It runs in `bash -e`, as the script of a `run` step does on Linux.
    required: true
  dump-after:
    description: How long a test may make no progress before its stacks are written to the log.
    default: 5m
  stall:
    description: How long a test may make no progress before it is stopped, such as `10m`. By default none is stopped.
  retries:
    description: How many times to retry a failure.
    default: '0'
  report:
    description: A file to write the JSON report to.

runs:
  using: node24
  main: ../dist/run.js
