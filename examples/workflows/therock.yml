# TheRock: add the `triage` job to .github/workflows/multi_arch_ci.yml, after the roll-up.
name: Multi-Arch CI
on:
  pull_request:
  push:
    branches: [main]

jobs:
  # Stands for the workflow's own roll-up, which needs every other job.
  ci_summary:
    name: CI Summary
    runs-on: ubuntu-24.04
    steps:
      - run: echo "The existing roll-up job"

  triage:
    needs: ci_summary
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
          # On main, read every log, so that the digest gives later runs a complete base.
          logs: ${{ github.event_name == 'push' && 'all' || 'failed' }}
          max-requests: 300
          # A submodule bump runs a larger tier of tests than a push does, so its base is the nightly, in ROCm/rockrel.
          # Other runs leave these empty, and are compared with pushes to main.
          baseline-repository: ${{ contains(github.head_ref, 'bump') && 'ROCm/rockrel' || '' }}
          baseline-workflows: ${{ contains(github.head_ref, 'bump') && 'test_artifacts.yml' || '' }}
          # Each run of the nightly's tests covers one GPU family.
          baseline-runs: ${{ contains(github.head_ref, 'bump') && 20 || 5 }}
