//! Plugs in an optimizer of its own, a hill climber: `cargo run --example optimizer`.

use lightup_bot::{
    Context, Coordinate, Difficulty, Evaluation, Optimizer, SolveOptions, generate, solve_with,
};

/// Keeps the best position, and tries copies of it with a few coordinates drawn afresh.
#[derive(Default)]
struct HillClimber {
    best: Option<(Vec<Coordinate>, f64)>,
}

impl Optimizer for HillClimber {
    fn propose(&mut self, position: &mut [Coordinate], context: &mut Context<'_>) {
        let Some((best, _)) = &self.best else { return };
        for (coordinate, &kept) in position.iter_mut().zip(best) {
            *coordinate = if context.random() < 0.1 { context.random_coordinate() } else { kept };
        }
    }

    fn tell(&mut self, position: &[Coordinate], fitness: f64, _: &mut Context<'_>) {
        if self.best.as_ref().is_none_or(|(_, best)| fitness <= *best) {
            self.best = Some((position.to_vec(), fitness));
        }
    }
}

fn main() -> anyhow::Result<()> {
    let board = generate(14, 14, Difficulty::Hard, 3)?;
    let mut options = SolveOptions::default();
    (options.preprocess, options.fallback, options.epochs) = (false, false, Some(30));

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
