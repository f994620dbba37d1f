//! Tests of the solvers through the crate's public interface.
//!
//! `correctness.rs` checks every solver against an independent SAT solver, on the boards that
//! `random_boards.rs` makes. `reporting.rs` checks what a solution says about how it was found.
//! `strength.rs` checks that the solvers do as well as the manual claims, and
//! `custom_optimizers.rs` checks the interface for a user's own optimizer.

mod correctness;
mod custom_optimizers;
mod random_boards;
mod reporting;
#[path = "../sat/mod.rs"]
mod sat;
mod strength;

use lightup_core::{SOLVERS, SolveOptions, Solver};

fn all_solvers() -> impl Iterator<Item = Solver> {
    SOLVERS.iter().map(|info| info.solver)
}

/// Returns the default options, with `solver` selected.
fn options_for(solver: Solver) -> SolveOptions {
    SolveOptions { solver, ..SolveOptions::default() }
}
