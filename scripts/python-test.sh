#!/usr/bin/env bash
# Builds the Python package, and runs Ruff, mypy and its tests. The arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh cc python
work=$PWD/target/python
[ -d "$work/venv" ] || python3 -m venv "$work/venv"
PATH=$work/venv/bin:$PATH
pip() { python -m pip --quiet --disable-pip-version-check "$@"; }
pip install --requirement crates/python/requirements-dev.txt
# mealpy asks for an old NumPy, which has no build for new Pythons. So its dependencies are skipped,
# and the tests run it with the current NumPy.
pip install --no-deps mealpy==3.0.3

# The tests compare the package's searches with those of the program and of its example.
cargo build --locked --bin lightup-bot --example optimizer
export LIGHTUP_BUILD=$PWD/target/debug

# Install the package from a wheel, as a user does, so that the tests notice a file missing from it.
cd crates/python
rm -rf "$work/wheel"
maturin build --quiet --profile dev --out "$work/wheel"
pip install --force-reinstall --no-deps "$work"/wheel/*.whl

ruff format --check
ruff check
mypy
python -m mypy.stubtest lightup_lab._native
pytest --quiet "$@"
