//! Prints how many microseconds it takes to score one random guess (a *position*) for a whole
//! board, without preprocessing.
//!
//! The Python package's benchmark runs this and compares the result with its own, to find out how
//! much a call from Python adds. It passes its board as a game ID in the variable `BENCH_BOARD`.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use lightup_core::whole_board::WholeBoard;
use lightup_core::{Board, Difficulty, SolveOptions, generate};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

const POSITIONS: usize = 200;
/// All positions are scored this many times, and the fastest pass counts.
const PASSES: usize = 25;

fn main() -> Result<()> {
    let board: Board = match std::env::var("BENCH_BOARD") {
        Ok(game_id) => game_id.parse()?,
        Err(_) => generate(25, 25, Difficulty::Hard, 0)?,
    };
    let options = SolveOptions { preprocess: false, ..SolveOptions::default() };
    let mut whole_board = WholeBoard::new(&board, &options)?;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut positions = vec![vec![0.0; whole_board.dimension()]; POSITIONS];
    for number in positions.iter_mut().flatten() {
        *number = rng.random();
    }

    let mut best_seconds = f64::INFINITY;
    for _ in 0..PASSES {
        let started = Instant::now();
        for position in &positions {
            black_box(whole_board.evaluate(position)?);
        }
        best_seconds = best_seconds.min(started.elapsed().as_secs_f64());
    }
    println!("{:.2}", best_seconds * 1e6 / POSITIONS as f64);
    Ok(())
}
