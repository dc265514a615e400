# Triage after each attempt of the workflow named CI. This form can write for forks' pull requests, and can re-run.
# It checks nothing out, so none of a fork's code runs. It must be on the default branch.
# Remove any workflow that retries blindly: the two would race.
name: Triage
on:
  workflow_run:
    workflows: [CI]
    types: [completed]

permissions:
  actions: write
  checks: write
  contents: read
  pull-requests: write

concurrency:
  group: triage-${{ github.event.workflow_run.id }}

jobs:
  triage:
    # Cancelled runs are triaged too: a job's timeout shows as cancelled.
    if: ${{ github.event.workflow_run.conclusion != 'skipped' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: OWNER/flake-triage@v1
        with:
          comment: true
          rerun: true
          max-attempts: 3
