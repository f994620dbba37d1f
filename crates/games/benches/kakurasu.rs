//! Times the Kakurasu solver on 100 random solvable puzzles of each size, and compares it with
//! brute force.
//!
//! In Kakurasu, cells are shaded so that every row and column adds up to its target. A shaded cell
//! adds its column's number to its row's sum, and its row's number to its column's sum, both
//! counted from 1.

use std::time::{Duration, Instant};

use lightup_games::kakurasu::{self, Kakurasu};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const PUZZLES_PER_SIZE: usize = 100;
/// Once brute force needs this long for all the puzzles of one size, it is skipped for larger
/// sizes.
const BRUTE_FORCE_TIME_LIMIT: Duration = Duration::from_secs(2);

/// Shades each cell of a square grid with probability 1/2, and returns the puzzle that this grid
/// solves.
fn random_puzzle(side: usize, rng: &mut impl RngExt) -> Kakurasu {
    let mut row_sums = vec![0; side];
    let mut col_sums = vec![0; side];
    for (row, row_sum) in row_sums.iter_mut().enumerate() {
        for (col, col_sum) in col_sums.iter_mut().enumerate() {
            let is_shaded: bool = rng.random();
            if is_shaded {
                *row_sum += col + 1;
                *col_sum += row + 1;
            }
        }
    }
    let row_targets = row_sums.into_iter().map(Some).collect();
    let col_targets = col_sums.into_iter().map(Some).collect();
    Kakurasu::new(row_targets, col_targets).expect("the size is allowed")
}

/// Counts a puzzle's solutions by brute force, stopping at two. None of its targets may be hidden.
fn brute_force(puzzle: &Kakurasu) -> usize {
    let mut rows: Vec<usize> = puzzle.rows().iter().flatten().copied().collect();
    let mut cols: Vec<usize> = puzzle.cols().iter().flatten().copied().collect();
    count_solutions(&mut rows, &mut cols, 0)
}

/// Counts the ways, up to two, to finish a grid by deciding each cell from index `cell` on, in
/// reading order. `rows` and `cols` hold the amount that is still missing from each target.
fn count_solutions(rows: &mut [usize], cols: &mut [usize], cell: usize) -> usize {
    let (row, col) = (cell / cols.len(), cell % cols.len());
    let previous_row_missed_target = col == 0 && row > 0 && rows[row - 1] > 0;
    if previous_row_missed_target {
        return 0;
    }
    if row == rows.len() {
        let are_columns_met = cols.iter().all(|&missing| missing == 0);
        return if are_columns_met { 1 } else { 0 };
    }

    // Try leaving the cell unshaded.
    let mut solutions = count_solutions(rows, cols, cell + 1);

    // Try shading it, unless that would exceed a target.
    let (value_in_row, value_in_col) = (col + 1, row + 1);
    if solutions < 2 && rows[row] >= value_in_row && cols[col] >= value_in_col {
        rows[row] -= value_in_row;
        cols[col] -= value_in_col;
        solutions += count_solutions(rows, cols, cell + 1);
        rows[row] += value_in_row;
        cols[col] += value_in_col;
    }
    solutions.min(2)
}

/// The results of one solver on all the puzzles of one size.
struct Measurement {
    /// The number of solutions that were found for each puzzle: 0, 1 or 2.
    solution_counts: Vec<usize>,
    median: Duration,
    slowest: Duration,
    total: Duration,
}

/// Times `solve` on each puzzle. `solve` returns the number of solutions that it found.
fn measure(puzzles: &[Kakurasu], solve: fn(&Kakurasu) -> usize) -> Measurement {
    let mut solution_counts = Vec::new();
    let mut times = Vec::new();
    for puzzle in puzzles {
        let start = Instant::now();
        let count = solve(puzzle);
        times.push(start.elapsed());
        solution_counts.push(count);
    }
    times.sort();
    Measurement {
        solution_counts,
        median: times[times.len() / 2],
        slowest: times[times.len() - 1],
        total: times.iter().sum(),
    }
}

fn main() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2014);
    let mut is_brute_force_feasible = true;
    println!("size   unique     median    slowest   brute force's median");
    for side in 4..=kakurasu::MAX_SIDE {
        let puzzles: Vec<_> =
            (0..PUZZLES_PER_SIZE).map(|_| random_puzzle(side, &mut rng)).collect();

        let ours = measure(&puzzles, |puzzle| puzzle.solve().len());
        assert!(!ours.solution_counts.contains(&0), "a solvable puzzle was called unsolvable");
        let unique = ours.solution_counts.iter().filter(|&&count| count == 1).count();
        let size = format!("{side}x{side}");
        print!("{size:5} {unique:7} {:>10.2?} {:>10.2?}", ours.median, ours.slowest);

        if is_brute_force_feasible {
            let brute = measure(&puzzles, brute_force);
            assert_eq!(brute.solution_counts, ours.solution_counts, "the two solvers disagree");
            let ratio = brute.median.div_duration_f64(ours.median);
            print!("   {:.2?} ({ratio:.2} times ours)", brute.median);
            is_brute_force_feasible = brute.total < BRUTE_FORCE_TIME_LIMIT;
        }
        println!();
    }
}
