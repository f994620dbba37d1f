#!/usr/bin/env bash
# Runs Clippy on the code for macOS and Windows. It links nothing, and runs nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(aarch64-apple-darwin x86_64-pc-windows-msvc)
tools=$PWD/target/cross-tools
if [ -d "$tools/bin" ] || ! rustup target add "${targets[@]}"; then
    if [ ! -d "$tools/bin" ]; then
        echo "rustup could not add the targets, so a Rust that has them will be installed in $tools." >&2
        micromamba create --yes --quiet --prefix "$tools" --channel conda-forge rust=1.96.0 \
            "${targets[@]/#/rust-std-}"
    fi
    PATH=$tools/bin:$PATH
fi

for target in "${targets[@]}"; do
    # The C code of ring is never linked, so a script stands in for its compiler and archiver.
    env "CC_${target//-/_}=$PWD/scripts/no-compiler.sh" "AR_${target//-/_}=$PWD/scripts/no-compiler.sh" \
        cargo clippy --locked --target "$target" --target-dir target/cross -- -D warnings
done
