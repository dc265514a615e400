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
    container:
      image: node:${{ matrix.node }}-bookworm
      # The tests make a network namespace for act, and attach a debugger to their own processes.
      options: --cap-add SYS_ADMIN --cap-add NET_ADMIN --cap-add SYS_PTRACE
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
