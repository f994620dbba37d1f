#!/usr/bin/env bash
# Makes this machine's release archive and its checksum in target/dist.
set -euo pipefail
cd "$(dirname "$0")/.."

target=$(rustc -vV | sed -n 's/^host: //p')
case $target in
*-windows-*) suffix=.exe ending=zip ;;
*) suffix='' ending=tar.gz ;;
esac
if [[ $target = *-msvc ]]; then
    # Link the C runtime statically, because a fresh Windows has no Visual C++ runtime.
    export RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static"
fi
cargo build --release --locked
program=target/release/lightup-bot$suffix

name=lightup-bot-$target-v$("$program" --version | cut -d ' ' -f 2)
folder=target/dist/$name
rm -rf target/dist
mkdir -p "$folder/completions"
cp -R "$program" README.md CHANGELOG.md CITATION.cff LICENSE-* config.toml docs "$folder"
"$program" man --out "$folder/man"
for pair in bash:lightup-bot.bash zsh:_lightup-bot fish:lightup-bot.fish powershell:lightup-bot.ps1; do
    "$program" completions "${pair%:*}" >"$folder/completions/${pair#*:}"
done

cd target/dist
if [ $ending = zip ]; then 7z a "$name.zip" "$name"; else tar -czf "$name.tar.gz" "$name"; fi
rm -r "$name"
if command -v sha256sum >/dev/null; then checksum=(sha256sum); else checksum=(shasum -a 256); fi
"${checksum[@]}" "$name.$ending" | tee "$name.$ending.sha256"
