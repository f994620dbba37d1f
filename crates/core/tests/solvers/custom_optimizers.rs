//! Tests of `solve_with`, which runs a user's own optimizer.
//!
//! An optimizer proposes a *position*, with one coordinate for each clue or cell to be decided, and
//! is told that position's *fitness*. A *fault* is a coordinate whose lamps could not be placed.

use std::sync::atomic::{AtomicUsize, Ordering};

use lightup_core::{
    Board, Cell, Context, Coordinate, Difficulty, Evaluation, Optimizer, SolveOptions, SolvedBy,
    Step, generate, solve_with,
};

/// Proposes random positions whose first coordinate is outside the valid range from 0 up to 1.
struct OutOfRange;

impl Optimizer for OutOfRange {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        const INVALID: [f32; 4] = [f32::NAN, f32::INFINITY, -3.0, 1.0];
        position.fill_with(|| context.random_coordinate());
        let invalid = INVALID[context.epoch % INVALID.len()];
        position[0] = Coordinate { pick: invalid, turn: invalid };
    }

    fn tell(&mut self, _: &[Coordinate], _: f64, _: &mut Context<'_>) {}
}

#[test]
fn a_custom_optimizer_may_propose_any_numbers_and_is_credited_with_the_answer() {
    let board = generate(10, 10, Difficulty::Hard, 776).unwrap();
    let options = SolveOptions { preprocess: false, ..SolveOptions::default() };
    let mut observed = 0;
    let mut count_evaluation = |_: &Evaluation<'_>| observed += 1;
    let solution = solve_with(&board, &options, || OutOfRange, &mut count_evaluation);

    assert_eq!(board.check(&solution.lamps), Ok(()));
    assert_eq!(solution.solved_by, Some(SolvedBy::Custom));
    assert_eq!(solution.evaluations, observed);
    // An epoch has three evaluations, so this shows that the search got well past its random start.
    assert!(observed > 12);
}

/// Proposes random positions, and checks and counts the faults that it is told about.
struct FaultChecker<'a> {
    board: &'a Board,
    faults_seen: &'a AtomicUsize,
}

impl Optimizer for FaultChecker<'_> {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        position.fill_with(|| context.random_coordinate());
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, context: &mut Context<'_>) {
        assert_eq!(context.places().len(), position.len());
        // Each fault adds 1 to the fitness, and anything else adds less than 1.
        assert_eq!(context.faults().len(), fitness as usize);
        for &index in context.faults() {
            // A fault is at a clue or a white cell, and never at a plain wall.
            assert_ne!(self.board.get(context.places()[index]), Some(Cell::Wall));
            self.faults_seen.fetch_add(1, Ordering::Relaxed);
        }
    }
}

#[test]
fn a_custom_optimizer_is_told_where_each_position_failed() {
    let board = generate(14, 14, Difficulty::Hard, 1).unwrap();
    for step in [Step::Discrete, Step::Encircle] {
        let options =
            SolveOptions { step, preprocess: false, budget: Some(100), ..Default::default() };
        let faults_seen = AtomicUsize::new(0);
        let new_checker = || FaultChecker { board: &board, faults_seen: &faults_seen };
        solve_with(&board, &options, new_checker, &mut ());
        assert!(faults_seen.into_inner() > 10);
    }
}
