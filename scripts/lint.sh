#!/usr/bin/env bash
# Checks the formatting, lints and types of the Rust code, the JavaScript, the shell scripts and the
# workflows, and the licences of the dependencies.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh cc shellcheck
cargo fmt --all --check
cargo clippy --locked --workspace --all-targets -- -D warnings
cargo clippy --locked --package lightup-bot --no-default-features -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --locked --workspace --no-deps --lib
shellcheck --external-sources .ci/run scripts/*.sh docker/*.sh

tools=$PWD/target/lint-tools
PATH=$PATH:$tools/bin
lacks() { ! command -v "$1" >/dev/null; }
if lacks biome || lacks tsc || lacks actionlint || lacks cargo-deny; then
    echo "Biome, TypeScript, actionlint or cargo-deny is missing, and will be installed in $tools." >&2
    if lacks micromamba; then
        if lacks biome || lacks tsc; then npm install --global --prefix "$tools" @biomejs/biome@2.4 typescript@5.9; fi
        if lacks actionlint; then GOBIN=$tools/bin go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12; fi
        if lacks cargo-deny; then cargo install --locked --root "$tools" cargo-deny; fi
    else
        micromamba create --yes --quiet --prefix "$tools" --channel conda-forge \
            biome=2.4 typescript=5.9 actionlint=1.7 cargo-deny=0.19
    fi
fi
actionlint
cargo-deny --locked check licenses bans
biome check --error-on-warnings
# The conda build of tsc finds its own files by this variable.
export CONDA_PREFIX=$tools
tsc --project jsconfig.json
