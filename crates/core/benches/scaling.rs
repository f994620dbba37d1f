//! Measures how time and memory grow with the size of a board. It compares the size of the site's
//! monthly puzzle with a board that has ten times as many cells.
//!
//! ```text
//! cargo bench --bench scaling
//! ```

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Result, ensure};
use lightup_core::{Board, Difficulty, SolveOptions, Solver, Status, generate, solve};

const SMALL: Size = Size { width: 40, height: 50 };
const LARGE: Size = Size { width: 125, height: 160 };
/// Each figure is the median over this many boards.
const BOARDS: u64 = 15;

/// The number of bytes that are allocated right now.
static HELD: AtomicUsize = AtomicUsize::new(0);
/// The highest value of `HELD` since the current measurement started.
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// An allocator that passes each call to the system's, and keeps `HELD` and `PEAK` up to date.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to `System` with its arguments unchanged.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let held_before = HELD.fetch_add(layout.size(), Relaxed);
        PEAK.fetch_max(held_before + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[derive(Clone, Copy)]
struct Size {
    width: usize,
    height: usize,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// The time and the peak memory that some work takes for one board.
struct Cost {
    milliseconds: f64,
    peak_kib: f64,
}

/// The cost of each kind of work, for boards of one size and difficulty.
struct Costs {
    gwo: Cost,
    exact: Cost,
    generate: Cost,
}

/// Calls `work` with the index of each board, and returns the median time and the median memory.
fn measure(mut work: impl FnMut(u64) -> Result<()>) -> Result<Cost> {
    let mut times = Vec::new();
    let mut peaks = Vec::new();
    for index in 0..BOARDS {
        let held_before = HELD.load(Relaxed);
        PEAK.store(held_before, Relaxed);
        let started = Instant::now();
        work(index)?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
        peaks.push((PEAK.load(Relaxed) - held_before) as f64 / 1024.0);
    }
    Ok(Cost { milliseconds: median(times), peak_kib: median(peaks) })
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Measures generating boards of this size and difficulty, and then solving them.
fn measure_all(size: Size, difficulty: Difficulty) -> Result<Costs> {
    let mut boards = Vec::new();
    let generating = measure(|seed| {
        boards.push(generate(size.width, size.height, difficulty, seed)?);
        Ok(())
    })?;
    Ok(Costs {
        gwo: measure_solver(Solver::Gwo, &boards)?,
        exact: measure_solver(Solver::Exact, &boards)?,
        generate: generating,
    })
}

/// Measures `solver` on `boards`. Returns an error if it cannot solve one without the fallback.
fn measure_solver(solver: Solver, boards: &[Board]) -> Result<Cost> {
    let options = SolveOptions { solver, fallback: false, ..SolveOptions::default() };
    measure(|index| {
        let status = solve(&boards[index as usize], &options).status;
        ensure!(status == Status::Solved, "{solver:?} left board {index} unsolved");
        Ok(())
    })
}

fn print_row(difficulty: Difficulty, work: &str, small: &Cost, large: &Cost) {
    let time_growth = large.milliseconds / small.milliseconds;
    let memory_growth = large.peak_kib / small.peak_kib;
    let time = format!("{:.3} | {:.3} | {time_growth:.1}", small.milliseconds, large.milliseconds);
    let memory = format!("{:.0} | {:.0} | {memory_growth:.1}", small.peak_kib, large.peak_kib);
    println!("| {difficulty} | {work} | {time} | {memory} |");
}

fn main() -> Result<()> {
    println!(
        "| Boards | Work | ms, {SMALL} | ms, {LARGE} | Growth | KiB, {SMALL} | KiB, {LARGE} | Growth |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for difficulty in [Difficulty::Easy, Difficulty::Hard] {
        let small = measure_all(SMALL, difficulty)?;
        let large = measure_all(LARGE, difficulty)?;
        print_row(difficulty, "gwo", &small.gwo, &large.gwo);
        print_row(difficulty, "exact", &small.exact, &large.exact);
        print_row(difficulty, "generate", &small.generate, &large.generate);
    }
    Ok(())
}
