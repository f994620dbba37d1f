"""Runs the Python examples in the documentation, so that they cannot go out of date."""

import doctest
import re
from pathlib import Path

import pytest

import lightup_lab as lab

PACKAGE = Path(__file__).parents[1]
REPOSITORY = PACKAGE.parents[1]

# This pattern matches a fenced block of Markdown, and captures its language and its content.
CODE_BLOCK = re.compile(r"^```(python|text)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def collapse_whitespace(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", [REPOSITORY / "docs/python.md", PACKAGE / "README.md"])
def test_the_examples_run_and_print_what_the_page_shows(page, capsys):
    # The examples on a page build on each other, so they share their global variables.
    variables = {}
    for language, content in CODE_BLOCK.findall(page.read_text()):
        if language == "python":
            exec(content, variables)
            printed = capsys.readouterr().out
        else:
            # A text block shows part of the output of the Python block before it.
            assert collapse_whitespace(content) in collapse_whitespace(printed)
    assert printed


def test_the_example_in_the_docstring_runs():
    results = doctest.testmod(lab)
    assert results.failed == 0
    assert results.attempted == 3
