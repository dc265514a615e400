#!/usr/bin/env bash
# Points the major tag (v1) at the given release (v1.4.0) and pushes it, unless a later release of that major exists.
set -euo pipefail
release=${1:?Give the tag of a release, such as v1.4.0.}
if [[ ! $release =~ ^(v[0-9]+)\.[0-9]+\.[0-9]+$ ]]; then
  echo "$release is not a tag such as v1.4.0." >&2
  exit 2
fi
major=${BASH_REMATCH[1]}
newest=$(git tag --list --sort=version:refname "$major.*" | grep -E '^v[0-9]+\.[0-9]+\.[0-9]+$' | tail -1)
if [[ $newest != "$release" ]]; then
  echo "$major stays where it is, since $newest is newer than $release."
  exit 0
fi
git tag --force "$major" "$release^{commit}"
git push --force origin "refs/tags/$major"
