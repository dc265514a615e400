# Each day, keeps a ticket for every flake, hang, breakage and faulty machine of the default branch. It then proposes, as one
# pull request, a known issue for each flake or hang with a ticket, and the removal of those that are no longer needed.
# Turn on "Allow GitHub Actions to create and approve pull requests" in the repository's settings.
name: Flake tickets

on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:

# Two at once could file one ticket twice.
concurrency: flake-tickets

permissions:
  actions: read
  checks: read
  contents: write
  issues: write
  pull-requests: write

jobs:
  tickets:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - id: history
        uses: OWNER/flake-triage@v1
        with:
          mode: history
          baseline-workflows: ci.yml
          history-runs: 100
          max-requests: 600
          tickets: true
      - uses: actions/checkout@v5
        with:
          repository: OWNER/flake-triage
          ref: v1
          path: flake-triage
      - name: Edit the known issues
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          REPORT: ${{ steps.history.outputs.report-file }}
        # A refused edit is explained in the pull request, and the others go ahead. `@sh` and the indentation keep names as text.
        run: |
          edit() {
            node flake-triage/dist/cli.js quarantine --file .github/flake-triage.yml --write "$@" 2>&1 || true
            echo
          }
          edits=$(jq -r '
            (.lifts[] | @sh "edit --lift=\(.ticket)"),
            (.tickets[]? | select(.url and .quarantine) | @sh "edit \(.quarantine.run) --test=\(.quarantine.test) --ticket=\(.url)")
          ' "$REPORT")
          eval "$edits" | sed 's/^/    /' >"$RUNNER_TEMP/proposal.md"
      - uses: peter-evans/create-pull-request@v8
        with:
          branch: flake-triage/known-issues
          delete-branch: true
          add-paths: .github/flake-triage.yml
          title: Update the known issues
          commit-message: Update the known issues
          body-path: ${{ runner.temp }}/proposal.md
