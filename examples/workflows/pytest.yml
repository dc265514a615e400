# A plain pytest project on hosted runners.
name: CI
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        python: ['3.12', '3.13']
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: pip install pytest -e .
      - run: pytest -v --junitxml=junit.xml
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: junit-${{ matrix.python }}
          path: junit.xml

  triage:
    needs: test
    # A cancelled run may hold failures too.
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
