# Repeats the tests that a pull request adds or edits, so that a new flake shows before it merges.
name: Changed tests
on: pull_request

permissions:
  contents: read

jobs:
  repeat:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # The commit of a pull request is a merge, and its first parent is the base.
          fetch-depth: 2
      - uses: actions/setup-python@v6
        with:
          python-version: '3.13'
      - run: pip install pytest -e .
      - run: npm install --global github:OWNER/flake-triage#v1
      - run: flake-triage stress --changed HEAD^ --budget 5m --shuffle random pytest
