import doctest
import re
from pathlib import Path

import pytest

import lightup_lab as lab

PACKAGE = Path(__file__).parents[1]


@pytest.mark.parametrize("page", [PACKAGE.parents[1] / "docs/python.md", PACKAGE / "README.md"])
def test_the_examples_run_and_print_what_the_page_shows(page, capsys):
    blocks = re.findall(r"^```(python|text)\n(.*?)^```", page.read_text(), re.M | re.S)
    names = {}
    for language, text in blocks:
        if language == "python":
            exec(text, names)
            printed = capsys.readouterr().out
        else:
            assert " ".join(text.split()) in " ".join(printed.split())
    assert printed


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(lab) == (0, 3)
