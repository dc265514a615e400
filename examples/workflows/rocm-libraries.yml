# rocm-libraries: add the `triage` job to .github/workflows/therock-ci.yml, after the roll-up.
name: TheRock CI
on:
  pull_request:
  push:
    branches: [develop]

jobs:
  # Stands for the workflow's own roll-up, which needs every other job.
  therock_ci_summary:
    name: TheRock CI Summary
    runs-on: ubuntu-24.04
    steps:
      - run: echo "The existing roll-up job"

  triage:
    needs: therock_ci_summary
    # A cancelled run may hold failures too.
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      checks: write
      contents: read
      pull-requests: write
    steps:
      - uses: OWNER/flake-triage@v1
        with:
          needs: ${{ toJSON(needs) }}
          comment: true
          # A push tests only the projects that it touches, and the nightly tests them all. Jobs are matched whatever
          # projects their names list, and a lane that the recent runs lack is sought in older ones.
          baseline-workflows: |
            therock-ci.yml
            therock-ci-nightly.yml
          baseline-runs: 10
