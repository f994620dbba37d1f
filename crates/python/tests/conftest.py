"""The fixtures that all the tests share."""

import os
import subprocess
from pathlib import Path

import pytest

import lightup_lab as lab


@pytest.fixture(autouse=True)
def work_in_a_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def boards():
    """Six hard boards, which are the same in every test."""
    return lab.generate("14x14", "hard", count=6, seed=1)


@pytest.fixture(scope="session")
def run_program():
    """A function that runs one of the project's Rust programs, and returns its standard output.

    scripts/python-test.sh builds those programs, and sets LIGHTUP_BUILD to their folder.
    """
    folder = Path(os.environ["LIGHTUP_BUILD"])
    # lightup-bot reads settings from all LIGHTUP_* variables, and would reject LIGHTUP_BUILD.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("LIGHTUP_")
    }

    def run(program, *arguments):
        command = [folder / program, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=environment).stdout

    return run
