# Publishing a release such as v1.4.0 moves the tag v1, which the examples use, to it.
name: Release
on:
  release:
    types: [released]

permissions:
  contents: read

concurrency: release

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Check that dist/ matches the source
        run: npm ci && npm run bundle && test -z "$(git status --porcelain dist)"

  # A job of its own, so that no package's install script sees the token.
  major-tag:
    needs: check
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          # GitHub can refuse a tag from GITHUB_TOKEN when workflow files have changed, and no `permissions` key lifts that.
          token: ${{ secrets.RELEASE_TOKEN }}
      - name: Move the major tag
        run: scripts/move-major-tag.sh "$TAG"
        env:
          TAG: ${{ github.event.release.tag_name }}
