#!/usr/bin/env bash
# Plays with a Windows build under Wine, through a Linux chromedriver on loopback.
#
# Usage: wine-games.sh PROGRAM.exe, with Wine set up as wine-test.sh does it.
set -euo pipefail
program=$(realpath "$1")
cd "$(dirname "$0")/.."
. scripts/check.sh

work=$(mktemp -d)
cd "$work"
chromedriver --port=0 >driver.log 2>&1 &
driver=$!
trap 'kill $driver; rm -rf "$work"' EXIT
eventually grep -q 'successfully on port' driver.log
port=$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)

# --no-sandbox is given because a Windows program cannot tell that the Linux driver runs as root.
bot() { wine "$program" "$@" --practice --webdriver "http://127.0.0.1:$port" --headless --no-sandbox; }
wins() { [ "$(grep -c '"outcome":"won"' results.jsonl)" = "$1" ] && [ "$(wc -l <results.jsonl)" = "$1" ]; }

say "A game"
check "it is won" bot play --size 10x10 --difficulty hard --results one.jsonl

say "A batch, and its resume"
check "the batch ends well" bot play --count 2
check "two wins are recorded" wins 2
check "the resume ends well" bot play --count 3 --resume
check "it has added one" wins 3
check "paths have forward slashes" grep -q '"screenshot":"screenshots/' results.jsonl

say "Two batches on one file"
bot play --count 3 --size 10x10 &
other=$!
check "one ends well" bot play --count 3 --jobs 2
check "so does the other" wait $other
check "all six are recorded" wins 9
check "no lock or pending record is left" [ -z "$(find . -name '*.lock' -o -name '*.pending')" ]

say "Collecting"
check "it ends well" bot collect --count 2 --out boards.txt
check "so does its resume" bot collect --count 3 --out boards.txt --resume
check "the file has three boards" [ "$(wine "$program" solve boards.txt --to id | wc -l)" = 3 ]

say "The report"
check "it is written" wine "$program" report results.jsonl
check "it has every game" grep -q '9 of 9 games won' report.html
check "it links every screenshot" [ "$(grep -c 'href=.*screenshots.*png' report.html)" = 9 ]

summary
