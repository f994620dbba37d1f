# shellcheck shell=bash
# Functions for the tests that are written as shell scripts: docker/test.sh and wine-games.sh.

passed=0

say() { printf '\n== %s\n' "$*"; }

# Usage: check DESCRIPTION COMMAND...
# Runs the command, and ends the whole test if it fails.
check() {
    "${@:2}" || { echo "FAILED: $1" >&2; exit 1; }
    echo "ok: $1"
    passed=$((passed + 1))
}

# Repeats a command until it succeeds, for three minutes at most.
eventually() {
    local end=$((SECONDS + 180))
    until "$@"; do
        if [ $SECONDS -ge $end ]; then return 1; fi
        sleep 0.2
    done
}

summary() { printf '\n%s passed, 0 failed\n' "$passed"; }
