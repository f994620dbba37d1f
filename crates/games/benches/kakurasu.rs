//! Kakurasu on 100 random solvable grids of each size, beside a plain brute force.

use std::time::{Duration, Instant};

use lightup_games::kakurasu::{self, Kakurasu};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const GRIDS: usize = 100;
/// Brute force is left out of the larger sizes once a size has taken this long.
const PATIENCE: Duration = Duration::from_secs(2);

/// The puzzle of a grid in which each cell is shaded by the toss of a coin.
fn random_puzzle(side: usize, rng: &mut impl RngExt) -> Kakurasu {
    let (mut rows, mut cols) = (vec![0; side], vec![0; side]);
    for cell in (0..side * side).filter(|_| rng.random()) {
        let (row, col) = (cell / side, cell % side);
        rows[row] += col + 1;
        cols[col] += row + 1;
    }
    let shown = |targets: Vec<usize>| targets.into_iter().map(Some).collect();
    Kakurasu::new(shown(rows), shown(cols)).expect("the size is allowed")
}

/// Counts solutions up to two, by trying both values of each cell from `cell` on. `rows` and `cols`
/// hold what is left of each target. A cell worth more than that is crossed out, as in the paper,
/// and a row must be met before the next is begun.
fn brute_force(rows: &mut [usize], cols: &mut [usize], cell: usize) -> usize {
    let (row, col) = (cell / cols.len(), cell % cols.len());
    if col == 0 && row > 0 && rows[row - 1] > 0 {
        return 0;
    }
    if row == rows.len() {
        return usize::from(cols.iter().all(|&left| left == 0));
    }
    let mut found = brute_force(rows, cols, cell + 1);
    if found < 2 && rows[row] > col && cols[col] > row {
        rows[row] -= col + 1;
        cols[col] -= row + 1;
        found += brute_force(rows, cols, cell + 1);
        rows[row] += col + 1;
        cols[col] += row + 1;
    }
    found.min(2)
}

/// The counts of solutions, and the times from the shortest.
fn measure(puzzles: &[Kakurasu], solve: fn(&Kakurasu) -> usize) -> (Vec<usize>, Vec<Duration>) {
    let timed = puzzles.iter().map(|puzzle| {
        let start = Instant::now();
        (solve(puzzle), start.elapsed())
    });
    let (counts, mut times): (Vec<_>, Vec<_>) = timed.unzip();
    times.sort();
    (counts, times)
}

fn main() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2014);
    let mut has_patience = true;
    println!("size   unique     median    slowest   brute force's median");
    for side in 4..=kakurasu::MAX_SIDE {
        let puzzles: Vec<_> = (0..GRIDS).map(|_| random_puzzle(side, &mut rng)).collect();
        let (counts, times) = measure(&puzzles, |puzzle| puzzle.solve().len());
        assert!(!counts.contains(&0), "a solvable puzzle was called unsolvable");
        let unique = counts.iter().filter(|&&count| count == 1).count();
        let (median, slowest) = (times[GRIDS / 2], times[GRIDS - 1]);
        print!("{:5} {unique:7} {median:>10.2?} {slowest:>10.2?}", format!("{side}x{side}"));
        if has_patience {
            let (brute_counts, times) = measure(&puzzles, |puzzle| {
                let [mut rows, mut cols] = [puzzle.rows(), puzzle.cols()]
                    .map(|targets| targets.iter().flatten().copied().collect::<Vec<_>>());
                brute_force(&mut rows, &mut cols, 0)
            });
            assert_eq!(brute_counts, counts, "the two solvers disagree");
            let brute = times[GRIDS / 2];
            print!("   {brute:.2?} ({:.2} times ours)", brute.div_duration_f64(median));
            has_patience = times.iter().sum::<Duration>() < PATIENCE;
        }
        println!();
    }
}
