"""Compares the speed of `problem(x)` with the same evaluation in Rust and in plain Python.

An evaluation scores one position `x`, which is a list of numbers that encodes a guess. Install the
package with `pip install`, which builds it with optimizations, and then run this in a checkout:

    python crates/python/benches/evaluation.py [FILE]

It uses the first board in FILE. Without a file, it generates a hard 25x25 board.
"""

import os
import subprocess
import sys
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from plain_python import Decoder, Grid

import lightup_lab as lab

# Each scorer is timed on this many random positions, and the fastest of this many passes counts.
POSITIONS = 200
PASSES = 25

X = TypeVar("X")


def microseconds(score: Callable[[X], float], positions: Sequence[X]) -> float:
    """Return the mean time of one call of `score`, in the fastest pass over the positions."""
    times = timeit.repeat(lambda: [score(x) for x in positions], number=1, repeat=PASSES)
    return min(times) * 1e6 / len(positions)


def microseconds_in_rust(board: lab.Board) -> float:
    """Run the Rust benchmark on the board, and return its time for one evaluation."""
    output = subprocess.check_output(
        ["cargo", "bench", "--quiet", "--package", "lightup-core", "--bench", "whole_board"],
        cwd=Path(__file__).parent,
        env={**os.environ, "BENCH_BOARD": board.game_id},
    )
    return float(output)


def main() -> None:
    board = lab.read(sys.argv[1])[0] if len(sys.argv) > 1 else lab.generate(25, "hard")[0]
    problem = lab.Problem(board, preprocess=False)
    arrays = list(np.random.default_rng(0).random((POSITIONS, problem.dimension)))
    lists = [x.tolist() for x in arrays]
    grid = Grid(str(board))

    rust = microseconds_in_rust(board)
    times = {
        "Rust": rust,
        "problem(array)": microseconds(problem, arrays),
        "problem(list)": microseconds(problem, lists),
        "The same decoder in plain Python": microseconds(Decoder(grid).fitness, lists),
        "Only counting broken rules in plain Python": microseconds(grid.count_violations, lists),
    }

    print(f"One evaluation of a {board.width}x{board.height} board, of {problem.dimension} numbers")
    print()
    print("| Scorer | Microseconds | Ratio to Rust | Ratio to problem(array) |")
    print("|---|--:|--:|--:|")
    for name, time in times.items():
        print(f"| {name} | {time:.1f} | {time / rust:.2f} | {time / times['problem(array)']:.2f} |")


if __name__ == "__main__":
    main()
