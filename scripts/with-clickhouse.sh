#!/usr/bin/env bash
# Runs a command against a private ClickHouse server on loopback, whose HTTP address is in CLICKHOUSE_URL.
set -euo pipefail

[ $# -gt 0 ] || { echo "Usage: $0 COMMAND..." >&2; exit 2; }
binary=$(PATH=$PATH:/usr/sbin command -v clickhouse-server) || { echo 'Install clickhouse-server first.' >&2; exit 2; }

folder=$(mktemp -d)
server=
stop() {
  if [ -n "$server" ]; then
    # Its data is thrown away, and a clean shutdown waits for idle connections.
    kill -KILL "$server" 2>/dev/null || true
    wait "$server" 2>/dev/null || true
  fi
  rm -rf "$folder"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { process.stdout.write(`${s.address().port}`); s.close() })')

# Only the HTTP port is opened.
cat >"$folder/config.xml" <<XML
<yandex>
  <logger><level>warning</level><log>$folder/server.log</log></logger>
  <listen_host>127.0.0.1</listen_host>
  <http_port>$port</http_port>
  <path>$folder/data/</path>
  <tmp_path>$folder/tmp/</tmp_path>
  <users_config>$folder/users.xml</users_config>
  <mark_cache_size>268435456</mark_cache_size>
  <timezone>UTC</timezone>
</yandex>
XML
cat >"$folder/users.xml" <<XML
<yandex>
  <profiles><default/></profiles>
  <quotas><default/></quotas>
  <users>
    <default>
      <password/><profile>default</profile><quota>default</quota>
      <networks><ip>127.0.0.1</ip></networks>
    </default>
  </users>
</yandex>
XML

(cd "$folder" && exec "$binary" --config-file="$folder/config.xml") >"$folder/output.log" 2>&1 &
server=$!

deadline=$((SECONDS + 60))
until (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
  if ! kill -0 "$server" 2>/dev/null || [ "$SECONDS" -ge "$deadline" ]; then
    echo 'clickhouse-server did not start:' >&2
    tail -n 20 "$folder"/*.log >&2
    exit 2
  fi
  sleep 0.1
done

CLICKHOUSE_URL="http://127.0.0.1:$port" "$@"
