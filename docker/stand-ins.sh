#!/usr/bin/env bash
# Makes local stand-ins for the two base images, for a machine that reaches no image registry:
# a minimal Debian by debootstrap, and the same with a C compiler and this machine's Rust.
#
# Usage: stand-ins.sh BASE_TAG RUST_TAG
set -euo pipefail
cd "$(dirname "$0")/.."
base=$1 rust=$2

scratch=$(mktemp -d)
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
trap 'as_root rm -rf --one-file-system "$scratch"' EXIT

if ! docker image inspect "$base" >/dev/null 2>&1; then
    scripts/setup.sh debootstrap
    as_root debootstrap --variant=minbase bookworm "$scratch/debian" >/dev/null
    as_root tar -C "$scratch/debian" --exclude='./var/cache/apt/archives/*.deb' -c . |
        docker import --change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' - "$base"
fi

# The downloaded crates are copied into the image, so that the build needs no network.
cargo fetch --locked
mkdir -p "$scratch/rust/toolchain" "$scratch/rust/registry"
cp -R "$(rustc --print sysroot)"/{bin,lib} "$scratch/rust/toolchain"
cp -R "${CARGO_HOME:-$HOME/.cargo}"/registry/{cache,index} "$scratch/rust/registry"
cp docker/rust-stand-in.Dockerfile "$scratch/rust/Dockerfile"
docker build --build-arg "BASE_IMAGE=$base" --tag "$rust" "$scratch/rust"
