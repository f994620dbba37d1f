import os
import subprocess
from pathlib import Path

import pytest

import lightup_lab as lab


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def boards():
    return lab.generate("14x14", "hard", count=6, seed=1)


@pytest.fixture(scope="session")
def run_built():
    """Runs a program that scripts/python-test.sh has built, and returns what it prints."""
    folder = Path(os.environ["LIGHTUP_BUILD"])
    # The program would take its settings from these, and refuse LIGHTUP_BUILD as a mistake.
    variables = {name: it for name, it in os.environ.items() if not name.startswith("LIGHTUP_")}

    def run(program, *arguments):
        command = [folder / program, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=variables).stdout

    return run
