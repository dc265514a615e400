# Make `gate` the required check in place of the test jobs. A pull request whose only failures are excused
# (the base has them too, or they have a ticket) can then merge.
name: CI
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      # A job that fail-fast cancels has not shown its tests to pass, and so would block.
      fail-fast: false
      matrix:
        shard: [1, 2]
    name: test (shard ${{ matrix.shard }}/2)
    steps:
      - uses: actions/checkout@v5
      - run: cmake -B build && cmake --build build
      - run: ctest --test-dir build --output-on-failure -I ${{ matrix.shard }},,2

  gate:
    # List every job here: one that is still running fails the gate.
    needs: [test]
    # Not `!cancelled()`: GitHub counts a skipped required check as passed.
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      checks: write
      contents: read
    steps:
      - uses: OWNER/flake-triage@v1
        with:
          needs: ${{ toJSON(needs) }}
          fail-on: rerun-needed
