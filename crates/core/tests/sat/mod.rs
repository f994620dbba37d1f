//! Light Up as a SAT problem: the oracle of the tests, and the rival in the benchmarks.
//! It shares no code with the solvers.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use lightup_core::{Board, Cell};

/// The plain encoding, one clause at a time. Variable `n` is a lamp on white cell `n`, from 1.
pub fn encode(board: &Board, mut clause: impl FnMut(&[i32])) {
    let (width, height, cells) = (board.width(), board.height(), board.cells());
    let mut whites = 1..;
    let variables: Vec<Option<i32>> =
        cells.iter().map(|&cell| if cell == Cell::White { whites.next() } else { None }).collect();
    let at = |row: usize, col: usize| {
        if row < height && col < width { variables[row * width + col] } else { None }
    };

    let mut literals = Vec::new();
    for (index, &cell) in cells.iter().enumerate() {
        let ray = |(down, right): (isize, isize)| {
            let (row, col) = (index / width, index % width);
            (1..).map_while(move |n| {
                at(row.wrapping_add_signed(down * n), col.wrapping_add_signed(right * n))
            })
        };
        let directions = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        literals.clear();
        if let Some(lamp) = variables[index] {
            directions[..2].iter().flat_map(|&it| ray(it)).for_each(|seen| clause(&[-lamp, -seen]));
            literals.extend(directions.into_iter().flat_map(ray).chain([lamp]));
            clause(&literals);
        } else if let Cell::Clue(wanted) = cell {
            literals.extend(directions.into_iter().filter_map(|it| ray(it).next()));
            exactly(wanted.into(), &literals, &mut clause);
        }
    }
}

/// Of any `wanted + 1` one is false, and of any that leave out fewer than `wanted` one is true.
fn exactly(wanted: usize, variables: &[i32], clause: &mut impl FnMut(&[i32])) {
    if wanted > variables.len() {
        return clause(&[]);
    }
    for subset in 1..1_u32 << variables.len() {
        let (mut chosen, mut size) = ([0; 4], 0);
        for (bit, &variable) in variables.iter().enumerate() {
            chosen[size] = variable;
            size += (subset >> bit & 1) as usize;
        }
        if size == wanted + 1 {
            clause(&chosen.map(|variable| -variable)[..size]);
        }
        if size + wanted == variables.len() + 1 {
            clause(&chosen[..size]);
        }
    }
}

/// How many solutions batsat finds, if it stops at `most`.
pub fn solutions(board: &Board, most: usize) -> usize {
    let mut solver = BasicSolver::default();
    let whites = board.cells().iter().filter(|&&cell| cell == Cell::White);
    let variables: Vec<_> = whites.map(|_| solver.new_var_default()).collect();
    let mut literals = Vec::new();
    encode(board, |clause| {
        literals.clear();
        literals.extend(
            clause.iter().map(|&n| Lit::new(variables[n.unsigned_abs() as usize - 1], n > 0)),
        );
        solver.add_clause_reuse(&mut literals);
    });
    let mut found = 0;
    while found < most && solver.solve_limited(&[]) == lbool::TRUE {
        found += 1;
        if found < most {
            let lamps = variables.iter().filter(|&&it| solver.value_var(it) == lbool::TRUE);
            let mut not_again = lamps.map(|&lamp| Lit::new(lamp, false)).collect();
            solver.add_clause_reuse(&mut not_again);
        }
    }
    found
}
