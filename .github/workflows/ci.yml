name: CI
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    # The tools that the tests drive are Debian's.
    container: node:${{ matrix.node }}-bookworm
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run

  triage:
    needs: check
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      checks: write
      contents: read
    steps:
      - uses: actions/checkout@v5
      - name: Run flake-triage on this run
        uses: ./
        with:
          needs: ${{ toJSON(needs) }}
