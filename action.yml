name: flake-triage
description: Reads every attempt of a workflow run and tells real regressions from flakes, hangs, slow runners and outages
branding:
  icon: filter
  color: orange

inputs:
  token:
    description: The token for GitHub's API.
    default: ${{ github.token }}
  run-id:
    description: The run to triage. By default the `workflow_run` event's, else the current one.
  repository:
    description: The repository of the run, as owner/name. By default the current one.
  needs:
    description: In a job of the run, the JSON of its `needs` context. A needed job that did not succeed must then be accounted for.
  check-run-id:
    description: Tells the triage which job of the run is its own. Leave it as it is.
    default: ${{ job.check_run_id }}
  artifacts:
    description: Globs of artifact names to read, one a line; `!` excludes. By default small ones that look like test results.
  paths:
    description: Globs of local reports or logs, one a line, read as one execution of this job in place of the API.
  logs:
    description: '`failed` reads the logs that a verdict needs; `all` reads every job''s.'
    default: failed
  baseline-runs:
    description: How many base runs to compare with; 0 for none.
    default: '5'
  baseline-workflows:
    description: File names of the workflows to take base runs from, such as a nightly. By default the run's own.
  baseline-repository:
    description: The repository to take base runs from, as owner/name, if not the run's own.
  fail-on:
    description: The outcome from which the step fails. One of `none`, `excused`, `rerun-needed`, `blocking`. With any but `none`, a job that is still going fails it too.
    default: none
  check:
    description: Publish a check run with annotations on the head commit. Without permission, annotations go to this job.
    default: 'true'
  comment:
    description: Keep one pull request comment up to date.
    default: 'false'
  rerun:
    description: Re-run the failed jobs when the outcome is `rerun-needed` and the commit is still the head.
    default: 'false'
  max-attempts:
    description: No re-run once the run has had this many attempts.
    default: '3'
  max-requests:
    description: The budget of API requests for one triage.
    default: '200'
  max-minutes:
    description: The time allowed for collecting evidence, waits for rate limits included.
    default: '10'
  config:
    description: The config file, read from the base branch. The default one need not exist.
    default: .github/flake-triage.yml
  report-file:
    description: Where the JSON report goes. By default in the runner's temp folder.
  digests:
    description: Upload a digest of the run, and read base runs from theirs.
    default: 'true'
  html:
    description: Upload the report as one self-contained HTML page.
    default: 'false'
  mode:
    description: '`triage` reads one run; `history` sums up the recent runs of the default branch.'
    default: triage
  history-runs:
    description: How many runs `history` looks at.
    default: '60'
  history-pulls:
    description: A pattern of branch names, such as `bump-*`. `history` then reads the runs of their pull requests.
  tickets:
    description: 'With `mode: history`, keep an issue for each flake, hang, breakage and faulty host. It needs `issues: write`.'
    default: 'false'
  quarantine:
    description: Files in the workspace that list quarantined tests, one a line. `history` finds those that pass again.

outputs:
  outcome:
    description: One of `passed`, `excused`, `rerun-needed`, `blocking`.
  report-file:
    description: The path of the JSON report.
  regression:
    description: The number of findings with the verdict `regression`.
  order-dependent:
    description: The number of findings with the verdict `order-dependent`.
  hang:
    description: The number of findings with the verdict `hang`.
  over-budget:
    description: The number of findings with the verdict `over-budget`.
  environment:
    description: The number of findings with the verdict `environment`.
  unconfirmed:
    description: The number of findings with the verdict `unconfirmed`.
  flaky:
    description: The number of findings with the verdict `flaky`.
  slow-runner:
    description: The number of findings with the verdict `slow-runner`.
  infrastructure:
    description: The number of findings with the verdict `infrastructure`.
  rate-limit:
    description: The number of findings with the verdict `rate-limit`.
  preexisting:
    description: The number of findings with the verdict `preexisting`.
  known-issue:
    description: The number of findings with the verdict `known-issue`.

runs:
  using: node24
  main: dist/main.js
