//! How time and memory grow from a monthly board to one with ten times its cells.
//!
//! ```text
//! cargo bench --bench scaling
//! ```

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::{Result, ensure};
use lightup_core::{Board, Difficulty, SolveOptions, Solver, Status, generate, solve};

const SIZES: [(usize, usize); 2] = [(40, 50), (125, 160)];
const BOARDS: u64 = 15;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// The system's allocator, with a count of the bytes that it has handed out.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to `System` with its arguments unchanged.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The median milliseconds and the median peak KiB of `work` over the boards.
fn measure(mut work: impl FnMut(u64) -> Result<()>) -> Result<[f64; 2]> {
    let (mut times, mut peaks) = (Vec::new(), Vec::new());
    for index in 0..BOARDS {
        let before = HELD.load(Relaxed);
        PEAK.store(before, Relaxed);
        let started = Instant::now();
        work(index)?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
        peaks.push((PEAK.load(Relaxed) - before) as f64 / 1024.0);
    }
    Ok([times, peaks].map(|mut values| {
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    }))
}

/// What it takes to generate boards of one size, and to solve them with `gwo` and with `exact`.
fn costs((width, height): (usize, usize), difficulty: Difficulty) -> Result<[[f64; 2]; 3]> {
    let mut boards: Vec<Board> = Vec::new();
    let generating = measure(|seed| {
        boards.push(generate(width, height, difficulty, seed)?);
        Ok(())
    })?;
    let solving = |solver| {
        let mut options = SolveOptions::default();
        (options.solver, options.fallback) = (solver, false);
        measure(|index| {
            let status = solve(&boards[index as usize], &options).status;
            ensure!(status == Status::Solved, "{solver:?} left board {index} unsolved");
            Ok(())
        })
    };
    Ok([solving(Solver::Gwo)?, solving(Solver::Exact)?, generating])
}

fn main() -> Result<()> {
    let [small, large] = SIZES.map(|(width, height)| format!("{width}x{height}"));
    println!(
        "| Boards | Work | ms, {small} | ms, {large} | Growth | KiB, {small} | KiB, {large} | Growth |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for difficulty in [Difficulty::Easy, Difficulty::Hard] {
        let (small, large) = (costs(SIZES[0], difficulty)?, costs(SIZES[1], difficulty)?);
        for (index, work) in ["gwo", "exact", "generate"].into_iter().enumerate() {
            let ([time, memory], [more_time, more_memory]) = (small[index], large[index]);
            let time = format!("{time:.3} | {more_time:.3} | {:.1}", more_time / time);
            let memory = format!("{memory:.0} | {more_memory:.0} | {:.1}", more_memory / memory);
            println!("| {difficulty} | {work} | {time} | {memory} |");
        }
    }
    Ok(())
}
