#!/usr/bin/env bash
# Records what real test tools print, for the tests in __tests__/read.
# Usage: scripts/record-consoles.sh [TOOL...]
# Each folder of __tests__/fixtures/consoles holds a small project, whose scenes.sh says what to install and what to run.
# The tools must be on PATH. JS_TOOLS names a folder whose node_modules holds the JavaScript ones.
set -u
fixtures=$(cd "$(dirname "$0")/../__tests__/fixtures/consoles" && pwd)
source "$fixtures/environment.sh"

# Replaces what belongs to this machine.
scrub() {
  sed -E -e "s#$scratch#/home/runner/app#gI" -e "s#[^[:space:](]*/node_modules/#node_modules/#g" \
    -e "s#/[^[:space:]\"'(]*/(go/src|lib/python3)#/usr/\1#g" -e "s#$HOME#/home/runner#g" -e "s#\\b$(hostname)\\b#runner#g"
}

# scene NAME COMMAND: saves the command's output as NAME.log, with a last line that gives its exit code.
scene() {
  { bash -c "$2" 2>&1 </dev/null; printf '\nexit %s\n' $?; } | scrub >"$recorded/$1.log"
}

# keep FILE NAME: saves a report, without the properties of the machine.
keep() {
  scrub <"$1" | sed -E '/<property .*name="(skip|fail|file.separator)"/b; /<property /d' >"$recorded/$2"
}

[ $# -gt 0 ] || set -- $(cd "$fixtures" && ls -d */project | cut -d/ -f1)
for tool in "$@"; do
  recorded=$fixtures/$tool
  scratch=$(mktemp -d)
  cp -r "$recorded/project/." "$scratch"
  [ -z "${JS_TOOLS:-}" ] || ln -s "$JS_TOOLS/node_modules" "$scratch/node_modules"
  (cd "$scratch" && source scenes.sh)
  chmod -R u+w "$scratch" && rm -rf "$scratch"
done
