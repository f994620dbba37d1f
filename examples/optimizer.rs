//! Shows how to solve a board with your own optimizer: `cargo run --example optimizer`.
//!
//! An optimizer proposes a *position*, which is a list of coordinates. The library turns that into
//! lamps, and tells the optimizer the position's *fitness*. Lower is better, and 0 is an answer.

use lightup_bot::{
    Context, Coordinate, Difficulty, Evaluation, Optimizer, SolveOptions, generate, solve_with,
};

/// The probability that a coordinate gets a new random value.
const MUTATION_RATE: f32 = 0.1;

/// Keeps the best position so far, and tries copies of it with a few random changes.
#[derive(Default)]
struct HillClimber {
    best: Option<Best>,
}

struct Best {
    position: Vec<Coordinate>,
    fitness: f64,
}

impl Optimizer for HillClimber {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let Some(best) = &self.best else { return };
        position.copy_from_slice(&best.position);
        for coordinate in position {
            if context.random() < MUTATION_RATE {
                *coordinate = context.random_coordinate();
            }
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, _: &mut Context<'_>) {
        if self.best.as_ref().is_none_or(|best| fitness <= best.fitness) {
            self.best = Some(Best { position: position.to_vec(), fitness });
        }
    }
}

fn main() -> anyhow::Result<()> {
    let board = generate(14, 14, Difficulty::Hard, 3)?;
    // Without preprocessing and the exact solver as a fallback, the optimizer does all the work.
    let options = SolveOptions {
        preprocess: false,
        fallback: false,
        epochs: Some(30),
        ..SolveOptions::default()
    };

    let mut best = f64::INFINITY;
    let mut print_progress = |evaluation: &Evaluation<'_>| {
        if evaluation.fitness < best {
            best = evaluation.fitness;
            println!("evaluation {}: fitness {best:.2}", evaluation.evaluations);
        }
    };

    let solution = solve_with(&board, &options, HillClimber::default, &mut print_progress);
    board.check(&solution.lamps)?;
    println!("Solved in {} evaluations.", solution.evaluations);
    Ok(())
}
