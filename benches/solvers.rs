//! Our solvers beside batsat and CaDiCaL, set-up included.
//!
//! ```text
//! cargo bench --bench solvers                              # generated boards
//! BENCH_BOARDS=boards/ cargo bench --bench solvers         # a file or folder of plain grids
//! ```
//!
//! Criterion times a pass over each set. A table then gives the median and the slowest board.

#[path = "../tests/sat/mod.rs"]
mod sat;

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode, Throughput};
use lightup_bot::{Board, Difficulty, SolveOptions, Solver, Status, generate, solve};

type Set = (String, Vec<Board>);
type Contender = (&'static str, fn(&Board) -> bool);

const CONTENDERS: [Contender; 4] = [
    ("gwo", |board| ours(board, Solver::Gwo)),
    ("exact", |board| ours(board, Solver::Exact)),
    ("batsat", |board| sat::solutions(board, 1) == 1),
    ("cadical", cadical),
];

fn ours(board: &Board, solver: Solver) -> bool {
    let mut options = SolveOptions::default();
    options.solver = solver;
    solve(board, &options).status == Status::Solved
}

fn cadical(board: &Board) -> bool {
    let mut solver: cadical::Solver = cadical::Solver::new();
    sat::encode(board, |clause| solver.add_clause(clause.iter().copied()));
    solver.solve() == Some(true)
}

fn main() -> Result<()> {
    let sets = match std::env::var_os("BENCH_BOARDS") {
        Some(path) => read(Path::new(&path)).context("cannot read BENCH_BOARDS")?,
        None => generated()?,
    };
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for (name, boards) in &sets {
        let mut group = criterion.benchmark_group(name);
        group
            .sampling_mode(SamplingMode::Flat)
            .throughput(Throughput::Elements(boards.len() as u64));
        for (contender, solves) in CONTENDERS {
            group.bench_function(contender, |bencher| {
                bencher.iter(|| boards.iter().filter(|board| solves(board)).count());
            });
        }
    }
    criterion.final_summary();

    println!(
        "\nMicroseconds a board: the median / the slowest. Ratios are to the faster SAT solver.\n"
    );
    println!("| Boards | gwo | exact | batsat | CaDiCaL | gwo is faster by | exact is faster by |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    sets.iter().for_each(print_row);
    Ok(())
}

fn print_row((name, boards): &Set) {
    for board in boards {
        let verdicts = CONTENDERS.map(|(_, solves)| solves(board));
        assert_eq!(verdicts, [verdicts[0]; 4], "the solvers disagree on {}", board.game_id());
    }
    // Each board counts with the best of its passes. Within a pass it is met once, so the
    // processor cannot learn its branches, unless the set is tiny.
    let mut best = CONTENDERS.map(|_| vec![f64::INFINITY; boards.len()]);
    for _ in 0..7 {
        for ((_, solves), times) in CONTENDERS.iter().zip(&mut best) {
            for (board, time) in boards.iter().zip(times) {
                let started = Instant::now();
                black_box(solves(black_box(board)));
                *time = time.min(started.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    let figures = best.map(|mut times| {
        times.sort_by(f64::total_cmp);
        [times[times.len() / 2], times[times.len() - 1]]
    });
    let [gwo, exact, batsat, cadical] = figures;
    let ratios = [gwo, exact].map(|ours| [0, 1].map(|at| batsat[at].min(cadical[at]) / ours[at]));
    let times = figures.map(|[median, slowest]| format!("{median:.0} / {slowest:.0}"));
    let ratios = ratios.map(|[median, slowest]| format!("{median:.1} / {slowest:.1}"));
    println!("| {name} | {} | {} |", times.join(" | "), ratios.join(" | "));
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
