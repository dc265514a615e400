-- Hosts by pace: how many times as long the same tests take as is usual for their lane.
-- Throw-away machines are summed up by pool. Tests under 20 ms measure the clock more than the host.
SELECT
    machine,
    round(medianExact(job_pace), 2) AS pace,
    countIf(job_pace >= 2) AS slow_jobs,
    count() AS jobs
FROM
(
    SELECT if(host = '', pool, host) AS machine, medianExact(ms / usual_ms) AS job_pace
    FROM
    (
        SELECT repository, workflow, lane, test, job_id, host, pool, assumeNotNull(duration_ms) AS ms
        FROM test_executions FINAL
        WHERE status = 'passed' AND isNotNull(duration_ms)
    ) AS timed
    ALL INNER JOIN
    (
        -- The lower middle, so that one slow host in two does not set the standard.
        SELECT repository, workflow, lane, test, quantileExact(0.4999)(assumeNotNull(duration_ms)) AS usual_ms
        FROM test_executions FINAL
        WHERE status = 'passed' AND isNotNull(duration_ms)
        GROUP BY repository, workflow, lane, test
        HAVING uniqExact(job_id) >= 2 AND usual_ms >= 20
    ) AS usual USING (repository, workflow, lane, test)
    GROUP BY repository, job_id, machine
    HAVING count() >= 5
)
WHERE machine != ''
GROUP BY machine
ORDER BY pace DESC, machine
LIMIT 100
