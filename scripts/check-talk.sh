#!/usr/bin/env bash
# Checks the data of real lessons against the types that the player's scripts are checked with.
set -euo pipefail
cd "$(dirname "$0")/.."

# The tests need this same build.
cargo test --locked --no-run --test compat
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for step in encircle discrete; do
    target/debug/lightup-bot demo --size 7 --no-preprocess --step $step --config config.toml --out "$work/page.html"
    sed -n "s|^<script id=\"data\"[^>]*>\(.*\)</script>$|const $step: PageData = \1;|p" "$work/page.html" >>"$work/talks.ts"
done
[ "$(wc -l <"$work/talks.ts")" -eq 2 ]
tsc --strict --noEmit --lib es2022,dom "$work/talks.ts" src/demo/assets/types.d.ts
