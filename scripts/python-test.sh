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
# mealpy asks for an old NumPy, which new Pythons lack. The tests run it with the current one.
pip install --no-deps mealpy==3.0.3

# The tests compare the package's hunts with those of the program and of its example.
cargo build --locked --bin lightup-bot --example optimizer
export LIGHTUP_BUILD=$PWD/target/debug

# The tests get the package as a user does, from a wheel, so a file that it lacks is noticed.
cd crates/python
rm -rf "$work/wheel"
maturin build --quiet --profile dev --out "$work/wheel"
pip install --force-reinstall --no-deps "$work"/wheel/*.whl

ruff format --check
ruff check
mypy
python -m mypy.stubtest lightup_lab._native
pytest --quiet "$@"
