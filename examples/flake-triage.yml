# Goes in .github/flake-triage.yml on the base branch. Every key is optional.
known-issues:
  - test: 'Smoke/CPU_DBSync_NONE.StaticFDBSync/*'
    lane: '*gfx120X*'
    message: Db file does not exist
    ticket: https://github.example/acme/libs/issues/123
    expiry: 2027-03-31

signatures:
  - pattern: '^FlexLM: licence server .* is down'
    cause: infrastructure
    example: 'FlexLM: licence server lic-2 is down'

harnesses:
  - name: kiln
    start: { pattern: '^firing (\S+)$', example: 'firing glaze/cools' }
    pass: { pattern: '^good: (\S+)', example: 'good: glaze/cools' }
    fail: { pattern: '^bad: (\S+)', example: 'bad: glaze/cools - got 95, want 90' }
    skip: { pattern: '^left out: (\S+)', example: 'left out: glaze/cools' }
    end: { pattern: '^(?<total>\d+) fired, (?<failed>\d+) bad$', example: '12 fired, 1 bad' }

host-patterns:
  - '^Node: (\S+)'

ignored-jobs:
  - 'Canary *'

thresholds:
  slow-pace: 2
