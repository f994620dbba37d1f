//! Our solvers beside SAT solvers, set-up included.
//!
//! ```text
//! cargo bench --bench solvers                              # generated boards
//! BENCH_BOARDS=boards/ cargo bench --bench solvers         # a file or folder of plain grids
//! ```
//!
//! A table gives the median and the slowest board. `--features bench-cadical` adds CaDiCaL.

#[path = "../tests/sat/mod.rs"]
mod sat;

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use lightup_core::{Board, Difficulty, SolveOptions, Solver, Status, Step, generate, solve};

type Set = (String, Vec<Board>);
type Contender = (&'static str, fn(&Board) -> bool);

const CONTENDERS: &[Contender] = &[
    ("gwo", |board| ours(board, Solver::Gwo, Step::Discrete)),
    ("encircle", |board| ours(board, Solver::Gwo, Step::Encircle)),
    ("exact", |board| ours(board, Solver::Exact, Step::Discrete)),
    ("batsat", |board| sat::solutions(board, 1) == 1),
    #[cfg(feature = "bench-cadical")]
    ("CaDiCaL", cadical),
];

fn ours(board: &Board, solver: Solver, step: Step) -> bool {
    let options = SolveOptions { solver, step, ..SolveOptions::default() };
    solve(board, &options).status == Status::Solved
}

#[cfg(feature = "bench-cadical")]
fn cadical(board: &Board) -> bool {
    let mut solver: cadical::Solver = cadical::Solver::new();
    sat::encode(board, |clause| solver.add_clause(clause.iter().copied()));
    solver.solve() == Some(true)
}

fn main() -> Result<()> {
    let sets = match std::env::var_os("BENCH_BOARDS") {
        // Cargo runs this in its package's folder.
        Some(path) => read(&Path::new("../..").join(path)).context("cannot read BENCH_BOARDS")?,
        None => generated()?,
    };
    println!(
        "Microseconds a board: the median / the slowest. Ratios are to the faster SAT solver.\n"
    );
    let names: Vec<&str> = CONTENDERS.iter().map(|(name, _)| *name).collect();
    println!(
        "| Boards | {} | gwo is faster by | encircle is faster by | exact is faster by |",
        names.join(" | ")
    );
    println!("|---|{}", "--:|".repeat(names.len() + 3));
    sets.iter().for_each(print_row);
    Ok(())
}

fn print_row((name, boards): &Set) {
    for board in boards {
        let solved = CONTENDERS.iter().filter(|(_, solves)| solves(board)).count();
        assert_eq!(solved % CONTENDERS.len(), 0, "the solvers disagree on {}", board.game_id());
    }
    // Each board counts with the best of its passes. Within a pass it is met once, so the
    // processor cannot learn its branches, unless the set is tiny.
    let mut best = vec![vec![f64::INFINITY; boards.len()]; CONTENDERS.len()];
    for _ in 0..7 {
        for ((_, solves), times) in CONTENDERS.iter().zip(&mut best) {
            for (board, time) in boards.iter().zip(times) {
                let started = Instant::now();
                black_box(solves(black_box(board)));
                *time = time.min(started.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    best.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let figures: Vec<_> = best.iter().map(|it| [it[it.len() / 2], it[it.len() - 1]]).collect();
    let (ours, rivals) = figures.split_at(3);
    let fastest = |at: usize| rivals.iter().map(|rival| rival[at]).fold(f64::INFINITY, f64::min);
    let times = figures.iter().map(|[median, slowest]| format!("{median:.1} / {slowest:.0}"));
    let ratios =
        ours.iter().map(|it| format!("{:.1} / {:.1}", fastest(0) / it[0], fastest(1) / it[1]));
    println!("| {name} | {} |", times.chain(ratios).collect::<Vec<_>>().join(" | "));
}

fn generated() -> Result<Vec<Set>> {
    let levels = [
        (10, 10, Difficulty::Normal),
        (25, 25, Difficulty::Easy),
        (25, 25, Difficulty::Hard),
        (40, 50, Difficulty::Hard),
    ];
    let sets = levels.into_iter().map(|(width, height, difficulty)| {
        let boards = (0..100).map(|seed| generate(width, height, difficulty, seed));
        Ok((format!("{width}x{height}-{difficulty}"), boards.collect::<Result<_, _>>()?))
    });
    sets.collect()
}

/// A set for each file. Its boards are grids with blank lines between them.
fn read(path: &Path) -> Result<Vec<Set>> {
    let mut files: Vec<PathBuf> = vec![path.into()];
    if path.is_dir() {
        files = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        files.sort();
    }
    let set = |file: &PathBuf| -> Result<Set> {
        let text = fs::read_to_string(file)?.replace('\r', "");
        let boards = text.trim().split("\n\n").map(str::parse).collect::<Result<_, _>>()?;
        Ok((file.file_stem().unwrap_or_default().display().to_string(), boards))
    };
    files.iter().map(|file| set(file).with_context(|| file.display().to_string())).collect()
}
