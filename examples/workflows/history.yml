# Each Monday, sums up the recent runs of the default branch in this job's summary.
name: Flake history

on:
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:

permissions:
  actions: read
  checks: read
  contents: read

jobs:
  history:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      # Only `quarantine` needs the files of the repository.
      # - uses: actions/checkout@v5
      - uses: OWNER/flake-triage@v1
        with:
          mode: history
          baseline-workflows: ci.yml
          history-runs: 100
          max-requests: 600
          html: true
          # quarantine: test/test_categories.yaml
