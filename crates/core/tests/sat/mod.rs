//! Light Up as a SAT problem. The tests use it as an independent reference, because it shares no
//! code with the solvers. The benchmarks use it to compare the solvers with SAT solvers.
//!
//! Each white cell has one variable, which is true if the cell holds a lamp. The variables are
//! numbered from 1 in row order. As in the DIMACS format, a clause is a list of literals of which
//! at least one must hold: `n` means that variable `n` is true, and `-n` that it is false.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use lightup_core::{Board, Cell};

/// A step from one cell to its neighbour.
#[derive(Clone, Copy)]
struct Direction {
    rows: isize,
    cols: isize,
}

const RIGHT: Direction = Direction { rows: 0, cols: 1 };
const DOWN: Direction = Direction { rows: 1, cols: 0 };
const LEFT: Direction = Direction { rows: 0, cols: -1 };
const UP: Direction = Direction { rows: -1, cols: 0 };

/// The variables of a board's cells.
struct Variables {
    width: usize,
    height: usize,
    /// The variable of each cell in row order, or `None` for a wall.
    by_cell: Vec<Option<i32>>,
}

impl Variables {
    fn new(board: &Board) -> Self {
        let mut by_cell = vec![None; board.cells().len()];
        let mut count = 0;
        for (variable, &cell) in by_cell.iter_mut().zip(board.cells()) {
            if cell == Cell::White {
                count += 1;
                *variable = Some(count);
            }
        }
        Self { width: board.width(), height: board.height(), by_cell }
    }

    /// Returns the variable of a cell, or `None` if the cell is a wall or is off the board.
    fn at(&self, row: usize, col: usize) -> Option<i32> {
        if row < self.height && col < self.width {
            self.by_cell[row * self.width + col]
        } else {
            None
        }
    }

    /// Returns the variables of the cells that can be seen in `direction` from the cell at `index`,
    /// nearest first.
    fn seen_from(&self, index: usize, direction: Direction) -> impl Iterator<Item = i32> {
        let (row, col) = (index / self.width, index % self.width);
        // A step past the top or left edge wraps around to a huge number, which is off the board.
        (1..).map_while(move |distance| {
            let row = row.wrapping_add_signed(direction.rows * distance);
            let col = col.wrapping_add_signed(direction.cols * distance);
            self.at(row, col)
        })
    }
}

/// Translates the rules of `board` into clauses, and passes each to `add_clause`.
pub fn encode(board: &Board, mut add_clause: impl FnMut(&[i32])) {
    let variables = Variables::new(board);
    // The benchmarks time this function, so it reuses one list for all clauses.
    let mut literals = Vec::new();

    for (index, &cell) in board.cells().iter().enumerate() {
        literals.clear();
        if let Some(lamp) = variables.by_cell[index] {
            // No two lamps see each other. Looking in two directions covers each pair once.
            for direction in [RIGHT, DOWN] {
                for other_lamp in variables.seen_from(index, direction) {
                    add_clause(&[-lamp, -other_lamp]);
                }
            }

            // The cell is lit, by a lamp that it sees or by its own.
            for direction in [RIGHT, DOWN, LEFT, UP] {
                literals.extend(variables.seen_from(index, direction));
            }
            literals.push(lamp);
            add_clause(&literals);
        } else if let Cell::Clue(wanted) = cell {
            for direction in [RIGHT, DOWN, LEFT, UP] {
                if let Some(neighbour) = variables.seen_from(index, direction).next() {
                    literals.push(neighbour);
                }
            }
            encode_exactly(wanted.into(), &literals, &mut add_clause);
        }
    }
}

/// Adds clauses which say that exactly `wanted` of up to four `variables` are true.
fn encode_exactly(wanted: usize, variables: &[i32], add_clause: &mut impl FnMut(&[i32])) {
    if wanted > variables.len() {
        // The empty clause can never hold.
        add_clause(&[]);
        return;
    }
    let false_count = variables.len() - wanted;

    // Each value of `mask` selects one non-empty subset of the variables.
    for mask in 1..(1_u32 << variables.len()) {
        let mut subset = [0; 4];
        let mut size = 0;
        for (bit, &variable) in variables.iter().enumerate() {
            if mask & (1 << bit) != 0 {
                subset[size] = variable;
                size += 1;
            }
        }

        // A subset with more members than may be true must contain a false variable.
        if size == wanted + 1 {
            let negated = subset.map(|variable| -variable);
            add_clause(&negated[..size]);
        }
        // A subset with more members than may be false must contain a true variable.
        if size == false_count + 1 {
            add_clause(&subset[..size]);
        }
    }
}

/// Counts the solutions of `board` with the SAT solver batsat, but stops counting at `limit`.
pub fn count_solutions(board: &Board, limit: usize) -> usize {
    let mut solver = BasicSolver::default();
    let white_cells = board.cells().iter().filter(|&&cell| cell == Cell::White).count();
    let variables: Vec<_> = (0..white_cells).map(|_| solver.new_var_default()).collect();

    let mut literals = Vec::new();
    encode(board, |clause| {
        literals.clear();
        for &literal in clause {
            let variable = variables[literal.unsigned_abs() as usize - 1];
            literals.push(Lit::new(variable, literal > 0));
        }
        solver.add_clause_reuse(&mut literals);
    });

    let mut found = 0;
    while found < limit && solver.solve_limited(&[]) == lbool::TRUE {
        found += 1;
        if found < limit {
            // Rule this solution out, by requiring that at least one of its lamps is missing.
            let lamps = variables.iter().filter(|&&cell| solver.value_var(cell) == lbool::TRUE);
            let mut some_lamp_is_missing = lamps.map(|&lamp| Lit::new(lamp, false)).collect();
            solver.add_clause_reuse(&mut some_lamp_is_missing);
        }
    }
    found
}
