-- One row for each execution of a test, as `flake-triage export` writes them.
-- A row that is imported again replaces its earlier copy. Query with FINAL to see it once before the parts merge.
CREATE TABLE IF NOT EXISTS test_executions
(
    repository String,
    workflow String,
    branch String,
    sha String,
    run_id UInt64,
    attempt UInt16,
    job_id UInt64,
    job String,
    lane String,
    started_at DateTime,
    host String,
    pool String,
    os String,
    architecture String,
    harness String,
    test String,
    family String,
    try_number UInt32,
    status Enum8('passed' = 1, 'failed' = 2, 'skipped' = 3),
    duration_ms Nullable(UInt64),
    failure_kind String,
    message String,
    fingerprint String
)
ENGINE = ReplacingMergeTree
PARTITION BY toYYYYMM(started_at)
ORDER BY (repository, test, run_id, job_id, try_number)
