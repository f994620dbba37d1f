"""Reading, generating and checking boards."""

import operator
import os
import warnings
from collections.abc import Iterable, Sequence

from . import _native
from ._native import Board

SEEDS = 2**64


def read(
    path: str | os.PathLike[str],
    *,
    format: str = "auto",
    white: Sequence[str] = (),
    wall: Sequence[str] = (),
) -> list[Board]:
    """Read the boards of a file, in any form that `lightup-bot solve` reads but a saved page.

    Grids, game IDs, addresses, arrays, CSV and the thesis's pickles are told apart by themselves.
    No code in a pickle is run. If a grid is ambiguous, `format` says how to read it: "grid",
    "digits" or "pzprv3". `white` and `wall` name symbols of your own, as a string or a list.

    A bad board raises ValueError, which names its line. A doubtful one gives a warning.
    """
    name = os.fsdecode(path)
    with open(path, "rb") as file:
        content = file.read(_native.MAX_BYTES + 1)
    if len(content) > _native.MAX_BYTES:
        raise ValueError(f"{name} is over the limit of {_native.MAX_BYTES >> 20} MiB; split it")
    boards, doubts = _native.read_bytes(repr(name), content, format, list(white), list(wall))
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return boards


def generate(
    size: str | int, difficulty: str = "normal", *, count: int = 1, seed: int = 0
) -> list[Board]:
    """Make `count` boards that each have exactly one solution.

    `size` is a width and a height such as "10x14", or one number for a square. `difficulty` is
    "easy", "normal" or "hard". The first board has `seed`, and each further one the next number, so
    these are the boards that `lightup-bot generate --seed` makes.
    """
    if count < 1:
        raise ValueError(f"count={count}: give 1 or more")
    seed = operator.index(seed)
    if not 0 <= seed < SEEDS:
        raise ValueError(f"seed={seed}: give a number from 0 to {SEEDS - 1}")
    return [
        _native.generate(str(size), difficulty, (seed + index) % SEEDS) for index in range(count)
    ]


def check(board: Board, lamps: Iterable[Sequence[int]]) -> bool:
    """Say whether the lamps solve the board. `board.violations(lamps)` tells why they do not.

    Each lamp is `(row, col)`, counted from 0. The checker shares no code with the solvers.
    """
    return not Board.violations(board, lamps)
