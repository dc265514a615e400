# Publishing a release such as v1.4.0 moves the tag v1, which the examples use, to it.
name: Release
on:
  release:
    types: [released]

permissions:
  contents: write

concurrency: release

jobs:
  major-tag:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that dist/ matches the source
        run: npm ci && npm run bundle && test -z "$(git status --porcelain dist)"
      - name: Move the major tag
        run: scripts/move-major-tag.sh "$TAG"
        env:
          TAG: ${{ github.event.release.tag_name }}
