export const HELP = `flake-triage tells real regressions from flakes, hangs, slow runners and outages.

Usage
  flake-triage <run or pull request URL>   triage through GitHub's API
  flake-triage <saved run>                 the same, offline
  flake-triage <file or folder>...         logs and reports; each argument is one attempt, oldest first
  flake-triage history <owner/name>        flakiest tests, sickest hosts and stale quarantines
  flake-triage compare <before> <after>    did the fix work? Each side is a file, folder or saved run
  flake-triage export <source>...          one line of JSON for each test execution of a repository, run or files

Options
  --json                     print JSON in place of text
  --html FILE                also write one self-contained page
  --fail-on OUTCOME          exit 1 from this outcome on: excused, rerun-needed or blocking
  --config FILE              known issues, signatures and thresholds
  --base PATH                add a base run to local files; repeat it, oldest first
  --version                  print the version

Options for GitHub
  --save DIR                 keep the evidence, to triage it offline
  --logs failed|all          which job logs to read (failed; for export, all)
  --artifacts GLOB           artifacts to read (small ones that look like test results)
  --baseline-runs N          base runs to compare with (5)
  --baseline-workflows FILE  take base runs from this workflow (the run's own)
  --no-digests               read base runs from their logs only
  --max-requests N           the budget of API requests (200)
  --max-minutes N            the time allowed (10)
  --api-url URL              for GitHub Enterprise Server; or set GITHUB_API_URL

Options for history and export
  --workflow FILE            only this workflow, such as ci.yml
  --branch NAME              the branch (the default branch)
  --history-runs N           how many runs to look at (60)
  --quarantine FILE          for history: a list of quarantined tests, to find those that pass again

The token comes from GH_TOKEN or GITHUB_TOKEN. NO_COLOR turns colour off.
Exit codes: 0 done, 1 the outcome reached --fail-on, 2 a usage or I/O error.

Examples
  GH_TOKEN=$(gh auth token) flake-triage https://github.com/acme/libs/pull/77
  flake-triage https://github.com/acme/libs/actions/runs/123 --save run-123 --html run.html
  flake-triage first-try.log second-try.log --base main.log
  flake-triage build/reports --json --fail-on blocking
  flake-triage history acme/libs --workflow ci.yml --html history.html
  flake-triage compare runs-before runs-after
  flake-triage export acme/libs --history-runs 10 > tests.ndjson
`
