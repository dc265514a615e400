# Each night, runs only the tests that test_categories.yaml has in quarantine, so that they can earn their release.
# Add this file to `baseline-workflows` in history.yml, and give that workflow the `quarantine` input.
name: Quarantine probe

on:
  schedule:
    - cron: '43 1 * * *'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  probe:
    # `history` reads the jobs that are named so, and takes the GPU family and the system from the name.
    name: Quarantine probe (${{ matrix.gpu }}, ${{ matrix.os }})
    strategy:
      fail-fast: false
      matrix:
        include:
          - { gpu: gfx94X, os: linux }
          - { gpu: gfx1151, os: windows }
    # Put your runners' labels here.
    runs-on: ${{ format('{0}-{1}', matrix.os, matrix.gpu) }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          repository: OWNER/flake-triage
          ref: v1
          path: flake-triage
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: List the quarantined tests
        id: list
        env:
          GPU: ${{ matrix.gpu }}
          SYSTEM: ${{ matrix.os }}
        run: |
          filter=$(node flake-triage/dist/cli.js quarantine --file test/test_categories.yaml --probe --gpu "$GPU" --os "$SYSTEM")
          echo "filter=$filter" >>"$GITHUB_OUTPUT"
      - name: Build
        if: steps.list.outputs.filter != ''
        run: ./ci/build.sh # or fetch the latest build
      # The test program is started itself, since its ctest entries leave these tests out.
      - name: Test
        if: steps.list.outputs.filter != ''
        uses: OWNER/flake-triage/run@v1
        env:
          GTEST_FILTER: ${{ steps.list.outputs.filter }}
        with:
          command: ./build/bin/lib_test
          # One hang must not keep the other tests from running.
          stall: 10m
