//! The search loop that every optimizer runs in.
//!
//! The board is split into independent *regions*, which are solved one after another. For a region,
//! the loop starts a *population*: an optimizer with a few *members*, each of which holds a guess
//! called a *position*. The members take turns. The optimizer moves a member, the position is
//! scored (an *evaluation*), and the optimizer is told the *fitness*. A fitness of 0 solves the
//! region. One turn for every member is an *epoch*, and after its last epoch a population is
//! replaced by a new random one.
//!
//! There are two stages. A position of *stage one* places only the lamps around the clues. When one
//! meets every clue, its population pauses, and a population of *stage two* tries to light the
//! remaining cells. If that fails, stage one carries on.
//!
//! A *tracer* watches all this for the demo and the experiments, and never changes the result.

use super::budget::{Budget, Deadline, population_within_memory};
use super::field::Field;
use super::pipeline::SearchResult;
use super::population::{Population, Turn};
use super::problem::{Problem, Score, stage_two_penalty};
use super::regions::Region;
use super::trace::Event;
use super::{Evaluation, Optimizer, Rng, SolveOptions, Stage, StopReason, Tracer, seeded_rng};

/// After this many evaluations on a board, the search checks once whether the board is provably
/// unsolvable, so that it does not waste its whole budget on such a board.
const EVALUATIONS_BEFORE_SOLVABILITY_CHECK: u64 = 200;

/// A function that creates the optimizer for a new population.
pub type NewOptimizer<'a> = &'a dyn Fn() -> Box<dyn Optimizer + 'a>;

/// Solves the regions of `field` in turn, and stops at the first one on which the search gives up.
/// The lamps of the solved regions stay on `field`.
///
/// `is_unsolvable` is called at most once, and ends the search if it returns true.
pub(super) fn run(
    field: &mut Field,
    options: &SolveOptions,
    new_optimizer: NewOptimizer<'_>,
    deadline: Deadline,
    is_unsolvable: &dyn Fn() -> bool,
    tracer: &mut dyn Tracer,
) -> SearchResult {
    let mut regions =
        if options.design.regions { Region::split(field) } else { vec![Region::whole(field)] };
    regions.retain(|region| !region.cells.is_empty());

    let mut search = Search {
        options,
        new_optimizer,
        is_unsolvable,
        tracer,
        rng: seeded_rng(options.seed),
        best_fitness: f64::INFINITY,
    };
    let mut evaluations = 0;
    for region in &regions {
        search.tracer.event(&|| Event::Region(field.positions(region.cells.iter().copied())));

        let budget = Budget::after(evaluations, deadline);
        let mut problem = Problem::new(field, region, budget, options);
        let outcome = search.solve_region(&mut problem);
        evaluations = problem.budget.spent();
        if outcome.is_err() {
            problem.undo();
            return SearchResult { outcome, fitness: search.best_fitness, evaluations };
        }
        search.tracer.event(&|| Event::RegionSolved { lamps: problem.lamps() });
    }
    SearchResult { outcome: Ok(()), fitness: 0.0, evaluations }
}

/// The state of a search that lasts from one region to the next.
struct Search<'a, 'optimizer> {
    options: &'a SolveOptions,
    new_optimizer: NewOptimizer<'optimizer>,
    is_unsolvable: &'a dyn Fn() -> bool,
    tracer: &'a mut dyn Tracer,
    rng: Rng,
    /// The lowest fitness that the first stage has reached in the current region.
    best_fitness: f64,
}

/// How a population of stage two ended.
enum StageTwoOutcome {
    Solved,
    Failed { best_fitness: f64 },
}

impl<'optimizer> Search<'_, 'optimizer> {
    /// Searches one region until it is solved, in which case its lamps stay on the field. An error
    /// says why the search gave up.
    fn solve_region(&mut self, problem: &mut Problem<'_>) -> Result<(), StopReason> {
        self.best_fitness = f64::INFINITY;
        let stage = problem.first_stage();
        let mut population = self.start_population(problem, stage);
        loop {
            self.check_limits(problem)?;
            if population.is_finished() {
                population = self.start_population(problem, stage);
            }

            let score = self.evaluate_current_member(problem, &mut population);
            if score.fitness == 0.0 {
                self.trace_winner(&mut population);
                return Ok(());
            }

            let has_budget = problem.budget.check().is_ok();
            let allows_stage_two =
                self.options.design.early_stage_two || population.is_in_last_epoch();
            if score.needs_stage_two && allows_stage_two && has_budget {
                match self.run_stage_two(problem)? {
                    StageTwoOutcome::Solved => return Ok(()),
                    StageTwoOutcome::Failed { best_fitness } => {
                        // The stage-one position is rated by how close its stage two came.
                        let fitness = stage_two_penalty(best_fitness);
                        self.tracer.event(&|| Event::StageTwoFailed { fitness });
                        self.finish_turn(&mut population, fitness, &[]);
                    }
                }
            } else {
                self.finish_turn(&mut population, score.fitness, problem.faults(stage));
            }

            self.best_fitness = self.best_fitness.min(population.best_fitness());
            if score.hopeless {
                return Err(StopReason::Contradiction);
            }
        }
    }

    /// Runs one population of stage two on the cells that the last stage-one position left open.
    /// An error means that the whole search must stop.
    fn run_stage_two(&mut self, problem: &mut Problem<'_>) -> Result<StageTwoOutcome, StopReason> {
        let mut population = self.start_population(problem, Stage::Two);
        loop {
            self.check_limits(problem)?;
            let score = self.evaluate_current_member(problem, &mut population);
            if score.fitness == 0.0 {
                self.trace_winner(&mut population);
                return Ok(StageTwoOutcome::Solved);
            }

            let has_budget = problem.budget.check().is_ok();
            self.finish_turn(&mut population, score.fitness, problem.faults(Stage::Two));
            if score.hopeless || !has_budget || population.is_finished() {
                return Ok(StageTwoOutcome::Failed { best_fitness: population.best_fitness() });
            }
        }
    }

    /// Returns an error if the search must stop before its next evaluation.
    fn check_limits(&self, problem: &Problem<'_>) -> Result<(), StopReason> {
        problem.budget.check()?;
        if problem.budget.spent() == EVALUATIONS_BEFORE_SOLVABILITY_CHECK && (self.is_unsolvable)()
        {
            return Err(StopReason::Contradiction);
        }
        Ok(())
    }

    /// Creates a population for `stage`, with a new optimizer.
    fn start_population(&mut self, problem: &Problem<'_>, stage: Stage) -> Population<'optimizer> {
        let places = problem.places(stage);
        let size = population_within_memory(self.options.population(), places.len());

        // Without restarts, the first population gets as many epochs as the budget can pay for.
        let is_never_replaced = !self.options.design.restarts && stage == problem.first_stage();
        let epochs = if is_never_replaced {
            usize::try_from(problem.budget.left()).unwrap_or(usize::MAX) / size
        } else {
            self.options.epochs()
        };

        self.tracer.event(&|| Event::Population { stage, size, epochs, ways: Vec::new() });
        let optimizer = (self.new_optimizer)();
        Population::new(optimizer, stage, places, size, epochs, self.options.encircles())
    }

    /// Gives the current member a new position, scores that position, and reports the evaluation
    /// to the tracer. The optimizer is not told the fitness yet.
    fn evaluate_current_member(
        &mut self,
        problem: &mut Problem<'_>,
        population: &mut Population<'_>,
    ) -> Score {
        let stage = population.stage();
        let epoch = population.epoch();
        let followed = population.leaders();
        let wants_moves = self.tracer.wants_moves();
        let mut moves = Vec::new();

        let evaluation_number = problem.budget.spent() + 1;
        let Turn { optimizer, position, mut context } =
            population.start_turn(evaluation_number, &mut self.rng);
        if wants_moves {
            context.moves = Some(&mut moves);
        }
        if epoch == 0 {
            position.fill_with(|| context.random_coordinate());
            problem.put_clues_first(stage, position);
        } else {
            optimizer.propose(position, &mut context);
        }
        let (member, a) = (context.member, context.a());

        // Evaluating repairs the position in place, so a detailed trace needs a copy of it.
        let before_repair = if wants_moves { Some(position.to_vec()) } else { None };
        let score = problem.evaluate(stage, position);
        let proposed = before_repair.as_deref().unwrap_or(position);

        self.tracer.evaluated(&Evaluation {
            stage,
            epoch,
            member,
            evaluations: evaluation_number,
            fitness: score.fitness,
            a,
            followed,
            may_lead: true,
            candidate: &|| problem.candidate(stage, proposed, &moves),
        });
        score
    }

    /// Tells the optimizer the fitness of the current member and which of its coordinates failed,
    /// and reports the new leaders to the tracer.
    fn finish_turn(&mut self, population: &mut Population<'_>, fitness: f64, faults: &[usize]) {
        population.finish_turn(fitness, faults, &mut self.rng);
        self.tracer.event(&|| Event::Ranked(population.stage(), population.leaders()));
    }

    /// Shows a detailed tracer how the position that solved the region becomes the leader.
    fn trace_winner(&mut self, population: &mut Population<'_>) {
        if self.tracer.wants_moves() {
            // The optimizer may draw random numbers here. It gets a copy of the generator, so that
            // later regions get the same numbers with and without a tracer.
            population.finish_turn(0.0, &[], &mut self.rng.clone());
            self.tracer.event(&|| Event::Ranked(population.stage(), population.leaders()));
        }
    }
}
