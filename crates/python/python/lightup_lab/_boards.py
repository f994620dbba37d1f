"""Reading, generating and checking boards."""

import operator
import os
import warnings
from collections.abc import Iterable, Sequence

from . import _native
from ._native import Board

# A seed is an unsigned 64-bit number, so it must be below this limit.
SEED_LIMIT = 2**64


def read(
    path: str | os.PathLike[str],
    *,
    format: str = "auto",
    white: Sequence[str] = (),
    wall: Sequence[str] = (),
) -> list[Board]:
    """Read the boards in a file.

    The file may be in any format that `lightup-bot solve` reads, except for a saved web page.
    Grids, game IDs, URLs, arrays, CSV and the thesis's pickles are recognized automatically. No
    code in a pickle is run. If a grid is ambiguous, `format` says how to read it: "grid", "digits"
    or "pzprv3". `white` and `wall` name your own symbols for those cells, as a string or a list.

    An invalid board raises ValueError, which names its line. A board that can be read but looks
    wrong, such as one that is cut off, causes a warning.
    """
    name = os.fsdecode(path)
    with open(path, "rb") as file:
        # One extra byte is enough to detect an oversized file without reading all of it.
        content = file.read(_native.MAX_BYTES + 1)
    if len(content) > _native.MAX_BYTES:
        raise ValueError(f"{name} is over the limit of {_native.MAX_BYTES // 2**20} MiB; split it")

    boards, messages = _native.read_bytes(repr(name), content, format, list(white), list(wall))
    for message in messages:
        warnings.warn(message, stacklevel=2)
    return boards


def generate(
    size: str | int, difficulty: str = "normal", *, count: int = 1, seed: int = 0
) -> list[Board]:
    """Make `count` boards that each have exactly one solution.

    `size` is a width and a height such as "10x14", or one number for a square. `difficulty` is
    "easy", "normal" or "hard". The boards are made from the seeds `seed`, `seed + 1` and so on,
    and are the same boards that `lightup-bot generate --seed` makes.
    """
    if count < 1:
        raise ValueError(f"count={count}: give 1 or more")
    seed = operator.index(seed)
    if not 0 <= seed < SEED_LIMIT:
        raise ValueError(f"seed={seed}: give a number from 0 to {SEED_LIMIT - 1}")

    seeds = ((seed + index) % SEED_LIMIT for index in range(count))
    return [_native.generate(str(size), difficulty, board_seed) for board_seed in seeds]


def check(board: Board, lamps: Iterable[Sequence[int]]) -> bool:
    """Return whether the lamps solve the board. If not, `board.violations(lamps)` says why.

    Each lamp is `(row, col)`, counted from 0. The checker shares no code with the solvers.
    """
    return not Board.violations(board, lamps)
