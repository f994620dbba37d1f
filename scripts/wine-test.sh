#!/usr/bin/env bash
# Builds for Windows, and runs under Wine the tests that need no browser, and then real games.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh cc chrome wine
target=x86_64-pc-windows-gnu
work=$PWD/target/wine
mkdir -p "$work"
flags=(--locked --target "$target" --target-dir "$work")

# Where rustup cannot add the target, its standard library is built from conda-forge's source.
if [ -d "$work/source" ] || ! rustup target add $target; then
    library=$work/source/lib/rustlib/src/rust/library
    if [ ! -d "$library" ]; then
        echo "The source of Rust's standard library will be installed in $work/source." >&2
        micromamba create --yes --quiet --no-deps --prefix "$work/source" --channel conda-forge \
            "rust-src=$(rustc --version | cut -d ' ' -f 2)"
    fi
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library
    for name in rsbegin rsend; do
        rustc --target $target --emit obj -o "$work/$name.o" "$library/rtstartup/$name.rs"
    done
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="-L native=$work"
    flags+=("-Zbuild-std=std,panic_unwind")
fi

export WINEPREFIX=$work/prefix WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml=
if [ ! -d "$WINEPREFIX" ]; then wineboot --init; fi
system=$WINEPREFIX/drive_c/windows/system32
if [ ! -f "$system/bcryptprimitives.dll" ]; then
    x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" scripts/bcryptprimitives.c -ladvapi32
fi

export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
cargo test "${flags[@]}" --no-fail-fast --lib --test cli --test compat --test solvers --test generator "$@"
scripts/wine-games.sh "$work/$target/debug/lightup-bot.exe"
