name: flake-triage run
description: Runs a test command, takes the stacks of a hang, and runs the tests that a hang or a crash left
branding:
  icon: play
  color: orange

inputs:
  command:
    description: The test command. It runs in `bash -e -o pipefail`, as a step with `shell` set to `bash` does.
    required: true
  working-directory:
    description: The folder to run the command in. By default it is the workspace.
  dump-after:
    description: How long a test may make no progress before a debugger attaches and writes its stacks to the log. That can make a healthy test fail. By default one attaches only to a test that is lost anyway.
  stall:
    description: How long a test may make no progress before it is stopped, such as `10m`. By default none is stopped.
  retries:
    description: How many times to retry a failure.
    default: '0'
  reset:
    description: Shell text to run before the command and before each retry, as to clear a cache.
  excuse-known:
    description: Whether the step passes if the command ran to its end and every failure is a known issue. The list is that of the base branch.
    default: 'false'
  config:
    description: The path of the config file with the known issues. By default it is `.github/flake-triage.yml`.
  token:
    description: The token with which `excuse-known` reads the base branch's config file and the job's name. The command is not given it.
    default: ${{ github.token }}
  check-run-id:
    description: Tells `excuse-known` which job of the run is its own. Leave it as it is.
    default: ${{ job.check_run_id }}
  report:
    description: A file to write the JSON report to.

runs:
  using: node24
  main: ../dist/run.js
