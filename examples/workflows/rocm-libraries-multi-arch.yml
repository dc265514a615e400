# rocm-libraries: add the `triage` job to .github/workflows/therock-multi-arch-ci.yml, after the roll-up.
name: TheRock Multi-Arch CI
on:
  pull_request:
  push:
    branches: [develop]

jobs:
  # Stands for the workflow's own roll-up, which needs every other job.
  multi_arch_ci_summary:
    name: Multi-Arch CI Summary
    runs-on: ubuntu-24.04
    steps:
      - run: echo "The existing roll-up job"

  triage:
    needs: multi_arch_ci_summary
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      checks: write
      # This also lists suspect commits: those of rocm-libraries, and those of TheRock when its pinned commit moves.
      contents: read
      pull-requests: write
    steps:
      - uses: OWNER/flake-triage@v1
        with:
          needs: ${{ toJSON(needs) }}
          comment: true
          baseline-workflows: |
            therock-multi-arch-ci.yml
            therock-multi-arch-ci-nightly.yml
          baseline-runs: 10
          # Other pull requests and commits are looked up with the requests that the verdicts leave.
          max-requests: 300
