#!/usr/bin/env bash
# Records __tests__/fixtures/recorded from the real tools.
# Debian packages: cmake g++ libgtest-dev catch2 llvm-14-tools python3-psutil python3-pytest
# python3-pytest-xdist python3-pytest-timeout python3-pytest-rerunfailures. CTEST4 names a ctest 4.x.
set -u
: "${CTEST4:?set CTEST4 to the path of ctest 4.x}"
fixtures=$(cd "$(dirname "$0")/../__tests__/fixtures" && pwd)
out=$fixtures/recorded
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf "$out" && mkdir -p "$out" && cp -r "$fixtures"/projects/* "$work"

# record NAME COMMAND…: the planted flakes fail again once the file `warm` is gone.
record() { rm -f warm; "${@:2}" >"$out/$1.log" 2>&1; }

cmake -S "$work/gtest" -B "$work/build" >/dev/null && cmake --build "$work/build" -j2 >/dev/null || exit 1
cd "$work/build" || exit 1
for pair in "ctest3 ctest" "ctest4 $CTEST4"; do
  read -r name ctest <<<"$pair"
  record "$name-verbose" "$ctest" -V --output-on-failure
  record "$name-on-failure" "$ctest" --output-on-failure --output-junit "$out/$name-junit.xml"
  record "$name-parallel" "$ctest" -V -j4
  record "$name-repeat" "$ctest" --output-on-failure -R planted_suite --repeat until-pass:2
  record "$name-quiet" "$ctest" -T Test
  cp Testing/"$(head -1 Testing/TAG)"/Test.xml "$out/$name-Test.xml"
done
record gtest ./shapes --gtest_color=yes --gtest_filter='-Crash.*:Exit.*:Chatty.*' --gtest_output="xml:$out/gtest.xml"
record gtest-brief ./shapes --gtest_brief=1 --gtest_filter='-Crash.*:Exit.*:Chatty.*'
record gtest-repeat ./planted --gtest_filter='Kiln.*' --gtest_repeat=3 --gtest_shuffle --gtest_random_seed=41

cd "$work/catch2" && g++ cases.cpp -o cases || exit 1
record catch2 ./cases
./cases '~valve bursts' -r junit -o "$out/catch2.xml"

cd "$work" || exit 1
lit() { PATH=/usr/lib/llvm-14/bin:$PATH /usr/bin/python3 /usr/lib/llvm-14/build/utils/lit/lit.py --timeout 1 -j1 "$@" lit; }
record lit-verbose lit -v --xunit-xml-output "$out/lit.xml"
record lit-succinct lit -sv

cd "$work/pytest" || exit 1
pytest() { /usr/bin/python3 -m pytest -p no:cacheprovider "$@"; }
record pytest-default pytest test_kiln.py --junitxml="$out/pytest.xml"
record pytest-quiet pytest -q test_kiln.py
record pytest-verbose pytest -v --color=yes test_kiln.py
record pytest-xdist pytest -v -n2 test_kiln.py
record pytest-reruns pytest -v --reruns 1 test_kiln.py --junitxml="$out/pytest-reruns.xml"
record pytest-collection pytest test_import.py
record pytest-timeout-signal pytest --timeout 1 test_hang.py
record pytest-timeout-thread pytest --timeout 1 --timeout-method thread test_hang.py
record pytest-crash pytest test_crash.py
record pytest-crash-verbose pytest -v test_crash.py
record pytest-crash-xdist pytest -v -n1 test_crash.py

# The recordings must not depend on where they were made.
sed -i "s#$work#/src#g; s#$out#/out#g; s#\(hostname=\"\)$(hostname)#\1builder#gi" "$out"/*
sed -i -E '/^\s(OSRelease|OSVersion|Vendor\w+|Model\w+)=/d' "$out"/*-Test.xml
sed -i "/record-fixtures.sh: line/d" "$out"/*.log
