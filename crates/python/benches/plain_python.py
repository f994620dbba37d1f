"""Scorers in plain Python, to measure `Problem` against.

`Decoder` gives the fitness of `Problem(board, preprocess=False)`. It shares no code with it, so the
tests also use it as a second opinion. `count_violations` is the least that a scorer can do.
"""

from collections.abc import Sequence
from itertools import combinations

Cell = tuple[int, int]

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


class Grid:
    """The cells of a board, and what each of them touches and sees."""

    def __init__(self, text: str) -> None:
        symbols = {
            (row, col): symbol
            for row, line in enumerate(text.split())
            for col, symbol in enumerate(line)
        }
        self.whites = [cell for cell, symbol in symbols.items() if symbol == "."]
        self.clues = {cell: int(symbol) for cell, symbol in symbols.items() if symbol.isdigit()}
        self.beside: dict[Cell, list[Cell]] = {clue: [] for clue in self.clues}
        self.clues_beside: dict[Cell, list[Cell]] = {cell: [] for cell in self.whites}
        self.sight: dict[Cell, list[Cell]] = {cell: [] for cell in self.whites}
        for down, right in STEPS:
            for row, col in self.clues:
                if symbols.get(cell := (row + down, col + right)) == ".":
                    self.beside[row, col].append(cell)
                    self.clues_beside[cell].append((row, col))
            for row, col in self.whites:
                seen = (row + down, col + right)
                while symbols.get(seen) == ".":
                    self.sight[row, col].append(seen)
                    seen = (seen[0] + down, seen[1] + right)

    def count_violations(self, x: Sequence[float]) -> int:
        """Puts a lamp wherever a cell's number is high, and counts the broken rules."""
        lamps = {cell for cell, number in zip(self.whites, x, strict=False) if number > 0.8}
        seen = {cell for lamp in lamps for cell in self.sight[lamp]}
        wrong_clues = sum(
            sum(cell in lamps for cell in self.beside[clue]) != wanted
            for clue, wanted in self.clues.items()
        )
        return len(lamps & seen) + wrong_clues + len(self.whites) - len(lamps | seen)


class Decoder:
    """Makes each placement in its turn, tries the next on a conflict, and counts the failures."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        # Each choice is some cells, and the ways to put lamps on them.
        self.choices: list[tuple[list[Cell], list[tuple[Cell, ...]]]] = []
        for clue, wanted in grid.clues.items():
            if cells := grid.beside[clue]:
                ways = list(combinations(cells, wanted))
                ways.sort(key=lambda lamps: sum(1 << cells.index(lamp) for lamp in lamps))
                self.choices.append((cells, ways))
        self.clue_choices = len(self.choices)
        self.choices += [([cell], [(cell,), ()]) for cell in grid.whites]
        self.open: set[Cell] = set()
        self.lamps: set[Cell] = set()
        self.lit: set[Cell] = set()

    def fitness(self, x: Sequence[float]) -> int:
        self.open, self.lamps, self.lit = set(self.grid.whites), set(), set()
        failures = 0
        order = sorted(
            range(len(self.choices)), key=lambda it: (it >= self.clue_choices, x[2 * it + 1])
        )
        for index in order:
            cells, ways = self.choices[index]
            if index >= self.clue_choices and cells[0] not in self.open:
                continue
            first = min(int(x[2 * index] * len(ways)), len(ways) - 1)
            if not any(self.place(cells, lamps) for lamps in ways[first:] + ways[:first]):
                failures += 1
        return failures

    def place(self, cells: list[Cell], lamps: tuple[Cell, ...]) -> bool:
        """Puts lamps on some of the cells and crosses on the others, unless that is a conflict."""
        settled = [cell for cell in cells if cell not in self.open]
        if any((cell in lamps) != (cell in self.lamps) for cell in settled):
            return False
        new_lamps = set(lamps) - self.lamps
        newly_lit = new_lamps.union(*(self.grid.sight[lamp] for lamp in new_lamps)) - self.lit
        closed = newly_lit.union(cells) & self.open
        self.lamps |= new_lamps
        self.lit |= newly_lit
        self.open -= closed
        if not any(self.has_conflict_near(cell) for cell in closed):
            return True
        self.lamps -= new_lamps
        self.lit -= newly_lit
        self.open |= closed
        return False

    def has_conflict_near(self, cell: Cell) -> bool:
        for clue in self.grid.clues_beside[cell]:
            lamps = len(self.lamps.intersection(self.grid.beside[clue]))
            room = len(self.open.intersection(self.grid.beside[clue]))
            if not lamps <= self.grid.clues[clue] <= lamps + room:
                return True
        for other in [cell, *self.grid.sight[cell]]:
            is_dark_cross = other not in self.lit and other not in self.open
            if is_dark_cross and self.open.isdisjoint(self.grid.sight[other]):
                return True
        return False
