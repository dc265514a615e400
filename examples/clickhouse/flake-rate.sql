-- Tests that failed and passed in one job of one run, with the 95% Wilson interval of their rate.
-- A failure with no such pass may be a real one, and is counted apart. A skip is no execution.
SELECT
    repository,
    workflow,
    lane,
    test,
    sum(if(passes > 0, failures, 0)) AS flakes,
    sum(if(passes > 0, 0, failures)) AS other_failures,
    sum(failures + passes) AS executions,
    flakes / executions AS rate,
    (flakes + 1.9207 - 1.96 * sqrt(flakes * (1 - rate) + 0.9604)) / (executions + 3.8415) AS low,
    (flakes + 1.9207 + 1.96 * sqrt(flakes * (1 - rate) + 0.9604)) / (executions + 3.8415) AS high
FROM
(
    SELECT repository, workflow, lane, test, countIf(status = 'failed') AS failures, countIf(status = 'passed') AS passes
    FROM test_executions FINAL
    -- Local files have no run, and need not be of one commit: each stands alone.
    GROUP BY repository, workflow, lane, test, job, if(run_id = 0, job_id, run_id)
)
GROUP BY repository, workflow, lane, test
HAVING flakes > 0
ORDER BY low DESC, test
LIMIT 100
