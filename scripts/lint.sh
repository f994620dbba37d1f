#!/usr/bin/env bash
# Formatting, lints and types, for the Rust, the shell scripts and the JavaScript.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh cc shellcheck
cargo fmt --check
cargo clippy --locked --all-targets -- -D warnings
cargo clippy --locked --no-default-features -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --locked --no-deps --lib
shellcheck .ci/run scripts/*.sh docker/*.sh

tools=$PWD/target/js-tools
PATH=$PATH:$tools/bin
if ! command -v biome >/dev/null || ! command -v tsc >/dev/null; then
    echo "Biome or TypeScript is missing, and will be installed in $tools." >&2
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$tools" --channel conda-forge biome=2.4 typescript=5.9
    else
        npm install --global --prefix "$tools" @biomejs/biome@2.4 typescript@5.9
    fi
fi
biome check --error-on-warnings
# The conda build of tsc finds its own files by this variable.
CONDA_PREFIX=$tools tsc --project jsconfig.json
