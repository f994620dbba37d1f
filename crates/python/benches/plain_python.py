"""Two ways to score a guess in plain Python, against which the speed of `Problem` is measured.

`Decoder` computes the same fitness as `Problem(board, preprocess=False)`. It shares no code with
that class, so the tests also use it to check the results. `Grid.count_violations` is about the
cheapest scorer that is possible.

In Light Up, a lamp lights its row and its column as far as a wall. Every white cell must be lit, no
lamp may light another, and a clue (a numbered wall) must have exactly that many lamps beside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

# A cell is identified by its row and its column.
Cell = tuple[int, int]

WHITE = "."
# These are the steps to the right, down, left and up. The Rust code uses the same order.
DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
# `count_violations` puts a lamp on each cell whose number is above this threshold.
LAMP_THRESHOLD = 0.8


class Grid:
    """A board, with tables of which cells are next to each other and which can light each other."""

    def __init__(self, text: str) -> None:
        self.symbols: dict[Cell, str] = {}
        for row, line in enumerate(text.split()):
            for col, symbol in enumerate(line):
                self.symbols[row, col] = symbol

        self.whites = [cell for cell, symbol in self.symbols.items() if symbol == WHITE]
        # This maps each clue to the number of lamps that it needs.
        self.clues = {
            cell: int(symbol) for cell, symbol in self.symbols.items() if symbol.isdigit()
        }
        self.whites_beside = {clue: self.find_whites_beside(clue) for clue in self.clues}
        self.visible_from = {cell: self.find_visible_cells(cell) for cell in self.whites}

        self.clues_beside: dict[Cell, list[Cell]] = {cell: [] for cell in self.whites}
        for clue, cells in self.whites_beside.items():
            for cell in cells:
                self.clues_beside[cell].append(clue)

    def find_whites_beside(self, cell: Cell) -> list[Cell]:
        row, col = cell
        neighbours = [(row + down, col + right) for down, right in DIRECTIONS]
        return [neighbour for neighbour in neighbours if self.symbols.get(neighbour) == WHITE]

    def find_visible_cells(self, cell: Cell) -> list[Cell]:
        """Return the other cells that a lamp on `cell` would light."""
        visible = []
        for down, right in DIRECTIONS:
            row, col = cell[0] + down, cell[1] + right
            while self.symbols.get((row, col)) == WHITE:
                visible.append((row, col))
                row, col = row + down, col + right
        return visible

    def count_violations(self, x: Sequence[float]) -> int:
        """Put a lamp on each white cell whose number in `x` is high, and count the broken rules."""
        numbered_cells = zip(self.whites, x, strict=False)
        lamps = {cell for cell, number in numbered_cells if number > LAMP_THRESHOLD}
        lit_by_a_lamp = {cell for lamp in lamps for cell in self.visible_from[lamp]}

        clashing_lamps = len(lamps & lit_by_a_lamp)
        dark_cells = len(self.whites) - len(lamps | lit_by_a_lamp)
        wrong_clues = 0
        for clue, needed in self.clues.items():
            if sum(cell in lamps for cell in self.whites_beside[clue]) != needed:
                wrong_clues += 1
        return clashing_lamps + dark_cells + wrong_clues


@dataclass
class Choice:
    """One decision: which of a clue's neighbours get lamps, or whether one white cell gets one."""

    # These are the cells that the decision is about.
    cells: list[Cell]
    # Each placement is one possible answer, and lists those of the cells that get a lamp.
    placements: list[tuple[Cell, ...]]
    is_clue: bool


def choice_for_clue(neighbours: list[Cell], needed: int) -> Choice:
    """Return the choice for a clue, with its placements in the same order as in the Rust code."""

    def bit_mask(lamps: tuple[Cell, ...]) -> int:
        return sum(1 << neighbours.index(lamp) for lamp in lamps)

    placements = sorted(combinations(neighbours, needed), key=bit_mask)
    return Choice(neighbours, placements, is_clue=True)


class Decoder:
    """Turns a list of numbers into lamps, by making one `Choice` after another.

    The list has two numbers for each choice. The first, the pick, selects a placement. The second,
    the turn, sets the order in which the choices are made.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.choices: list[Choice] = []
        for clue, needed in grid.clues.items():
            neighbours = grid.whites_beside[clue]
            if neighbours:
                self.choices.append(choice_for_clue(neighbours, needed))
        for cell in grid.whites:
            lamp, no_lamp = (cell,), ()
            self.choices.append(Choice([cell], [lamp, no_lamp], is_clue=False))

        # A cell is open while it may still get a lamp.
        self.open: set[Cell] = set()
        self.lamps: set[Cell] = set()
        self.lit: set[Cell] = set()

    def fitness(self, x: Sequence[float]) -> int:
        """Decode `x` into `self.lamps`, and return the number of choices that failed."""
        self.open = set(self.grid.whites)
        self.lamps = set()
        self.lit = set()

        picks, turns = x[0::2], x[1::2]
        # All the clues come before all the cells. Within each kind, the lowest turn comes first.
        order = sorted(
            range(len(self.choices)),
            key=lambda index: (not self.choices[index].is_clue, turns[index]),
        )

        failures = 0
        for index in order:
            choice = self.choices[index]
            is_already_decided = not choice.is_clue and choice.cells[0] not in self.open
            if is_already_decided:
                continue
            if not self.make_choice(choice, picks[index]):
                failures += 1
        return failures

    def make_choice(self, choice: Choice, pick: float) -> bool:
        """Try the placement that `pick` selects, and then the others. Return whether one worked."""
        count = len(choice.placements)
        first = min(int(pick * count), count - 1)
        in_order = choice.placements[first:] + choice.placements[:first]
        return any(self.try_placement(choice.cells, lamps) for lamps in in_order)

    def try_placement(self, cells: list[Cell], lamps: tuple[Cell, ...]) -> bool:
        """Put lamps on `lamps`, rule them out for the rest of `cells`, and return True.

        If that leads to a conflict, leave everything unchanged and return False.
        """
        # The placement must agree with the earlier decisions about its cells.
        for cell in cells:
            if cell not in self.open and (cell in lamps) != (cell in self.lamps):
                return False

        new_lamps = set(lamps) - self.lamps
        newly_lit = set(new_lamps)
        for lamp in new_lamps:
            newly_lit.update(self.grid.visible_from[lamp])
        newly_lit -= self.lit
        newly_closed = newly_lit.union(cells) & self.open

        self.lamps |= new_lamps
        self.lit |= newly_lit
        self.open -= newly_closed
        if not any(self.has_conflict_near(cell) for cell in newly_closed):
            return True

        # There is a conflict, so undo the three changes.
        self.lamps -= new_lamps
        self.lit -= newly_lit
        self.open |= newly_closed
        return False

    def has_conflict_near(self, cell: Cell) -> bool:
        """Return whether a rule can no longer be met, now that `cell` is no longer open."""
        # A clue beside the cell may have too many lamps, or too few open cells left to get enough.
        for clue in self.grid.clues_beside[cell]:
            neighbours = self.grid.whites_beside[clue]
            lamp_count = len(self.lamps.intersection(neighbours))
            open_count = len(self.open.intersection(neighbours))
            if not lamp_count <= self.grid.clues[clue] <= lamp_count + open_count:
                return True

        # A dark cell in the same row or column may have no open cell left that could light it.
        for other in [cell, *self.grid.visible_from[cell]]:
            needs_light_from_elsewhere = other not in self.lit and other not in self.open
            if needs_light_from_elsewhere and self.open.isdisjoint(self.grid.visible_from[other]):
                return True
        return False
