//! Times our solvers against SAT solvers. Each time includes setting the solver up for the board.
//!
//! ```text
//! cargo bench --bench solvers                              # generated boards
//! BENCH_BOARDS=boards/ cargo bench --bench solvers         # a file or folder of plain grids
//! ```
//!
//! The output is a table with one row for each board set. It shows the time for the median board
//! and for the slowest board. `--features bench-cadical` adds the SAT solver CaDiCaL.

#[path = "../tests/sat/mod.rs"]
mod sat;

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use lightup_core::{Board, Difficulty, SolveOptions, Solver, Status, Step, generate, solve};

/// Each solver goes through each board set this many times.
const PASSES: usize = 7;

/// A group of boards that makes one row of the table.
struct BoardSet {
    name: String,
    boards: Vec<Board>,
}

/// A solver that makes one column of the table.
struct Contender {
    name: &'static str,
    /// Solves a board, and returns whether it found an answer.
    solve: fn(&Board) -> bool,
}

const OUR_SOLVERS: &[Contender] = &[
    Contender { name: "gwo", solve: |board| solve_with_ours(board, Solver::Gwo, Step::Discrete) },
    Contender {
        name: "encircle",
        solve: |board| solve_with_ours(board, Solver::Gwo, Step::Encircle),
    },
    Contender {
        name: "exact",
        solve: |board| solve_with_ours(board, Solver::Exact, Step::Discrete),
    },
];

const SAT_SOLVERS: &[Contender] = &[
    Contender { name: "batsat", solve: |board| sat::count_solutions(board, 1) == 1 },
    #[cfg(feature = "bench-cadical")]
    Contender { name: "CaDiCaL", solve: solve_with_cadical },
];

/// Returns our solvers followed by the SAT solvers.
fn all_contenders() -> impl Iterator<Item = &'static Contender> {
    OUR_SOLVERS.iter().chain(SAT_SOLVERS)
}

fn solve_with_ours(board: &Board, solver: Solver, step: Step) -> bool {
    let options = SolveOptions { solver, step, ..SolveOptions::default() };
    solve(board, &options).status == Status::Solved
}

#[cfg(feature = "bench-cadical")]
fn solve_with_cadical(board: &Board) -> bool {
    let mut solver: cadical::Solver = cadical::Solver::new();
    sat::encode(board, |clause| solver.add_clause(clause.iter().copied()));
    solver.solve() == Some(true)
}

/// The microseconds that one solver took for the median and for the slowest board of a board set.
struct Timing {
    median: f64,
    slowest: f64,
}

impl Timing {
    fn from_times(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        Self { median: times[times.len() / 2], slowest: times[times.len() - 1] }
    }
}

fn main() -> Result<()> {
    let board_sets = match std::env::var_os("BENCH_BOARDS") {
        // Cargo runs a benchmark in its package's folder, two levels below the repository's root.
        Some(path) => {
            read_board_sets(&Path::new("../..").join(path)).context("cannot read BENCH_BOARDS")?
        }
        None => generate_board_sets()?,
    };

    print_header();
    for board_set in &board_sets {
        assert_solvers_agree(&board_set.boards);
        print_row(&board_set.name, &time_solvers(&board_set.boards));
    }
    Ok(())
}

/// Checks that each board is solved either by every solver or by none.
fn assert_solvers_agree(boards: &[Board]) {
    for board in boards {
        let solved: Vec<bool> =
            all_contenders().map(|contender| (contender.solve)(board)).collect();
        let disagree = solved.contains(&true) && solved.contains(&false);
        assert!(!disagree, "the solvers disagree on {}", board.game_id());
    }
}

/// Times every solver on `boards`, and returns the timings in the order of [`all_contenders`].
///
/// A board's time is its best over all passes. Solving the other boards in between keeps the
/// processor from learning one board's branches, as it would if that board were simply repeated.
fn time_solvers(boards: &[Board]) -> Vec<Timing> {
    let mut best_times = vec![vec![f64::INFINITY; boards.len()]; all_contenders().count()];
    for _ in 0..PASSES {
        for (contender, times) in all_contenders().zip(&mut best_times) {
            for (board, best_time) in boards.iter().zip(times) {
                let started = Instant::now();
                black_box((contender.solve)(black_box(board)));
                *best_time = best_time.min(started.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    best_times.into_iter().map(Timing::from_times).collect()
}

fn print_header() {
    let mut columns: Vec<String> =
        all_contenders().map(|contender| contender.name.into()).collect();
    for contender in OUR_SOLVERS {
        columns.push(format!("{} is faster by", contender.name));
    }
    println!(
        "Microseconds per board: the median / the slowest. Ratios are to the faster SAT solver.\n"
    );
    println!("| Boards | {} |", columns.join(" | "));
    println!("|---|{}", "--:|".repeat(columns.len()));
}

/// Prints every solver's timing, and then how many times faster each of ours is than the fastest
/// SAT solver.
fn print_row(name: &str, timings: &[Timing]) {
    let mut columns = Vec::new();
    for timing in timings {
        columns.push(format!("{:.1} / {:.0}", timing.median, timing.slowest));
    }

    let (our_timings, sat_timings) = timings.split_at(OUR_SOLVERS.len());
    let mut best_sat = Timing { median: f64::INFINITY, slowest: f64::INFINITY };
    for timing in sat_timings {
        best_sat.median = best_sat.median.min(timing.median);
        best_sat.slowest = best_sat.slowest.min(timing.slowest);
    }
    for timing in our_timings {
        let median_ratio = best_sat.median / timing.median;
        let slowest_ratio = best_sat.slowest / timing.slowest;
        columns.push(format!("{median_ratio:.1} / {slowest_ratio:.1}"));
    }
    println!("| {name} | {} |", columns.join(" | "));
}

fn generate_board_sets() -> Result<Vec<BoardSet>> {
    let levels = [
        (10, 10, Difficulty::Normal),
        (25, 25, Difficulty::Easy),
        (25, 25, Difficulty::Hard),
        (40, 50, Difficulty::Hard),
    ];
    let mut board_sets = Vec::new();
    for (width, height, difficulty) in levels {
        let mut boards = Vec::new();
        for seed in 0..100 {
            boards.push(generate(width, height, difficulty, seed)?);
        }
        board_sets.push(BoardSet { name: format!("{width}x{height}-{difficulty}"), boards });
    }
    Ok(board_sets)
}

/// Reads the file at `path` as one board set, or each file in the folder at `path` as one.
fn read_board_sets(path: &Path) -> Result<Vec<BoardSet>> {
    let mut files = Vec::new();
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            files.push(entry?.path());
        }
        files.sort();
    } else {
        files.push(path.to_owned());
    }

    let mut board_sets = Vec::new();
    for file in files {
        board_sets.push(read_board_set(&file).with_context(|| file.display().to_string())?);
    }
    Ok(board_sets)
}

/// Reads a file of grids with blank lines between them, and names the board set after the file.
fn read_board_set(file: &Path) -> Result<BoardSet> {
    let text = fs::read_to_string(file)?.replace('\r', "");
    let boards = text.trim().split("\n\n").map(str::parse).collect::<Result<_, _>>()?;
    let name = file.file_stem().unwrap_or_default().display().to_string();
    Ok(BoardSet { name, boards })
}
