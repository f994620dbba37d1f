//! The loop that every optimizer runs in: regions, the two stages, restarts and observers.

use std::ops::Range;

use super::budget::{Budget, Deadline, population_within_memory};
use super::field::Field;
use super::problem::{Problem, Score, stage_two_penalty};
use super::regions::Region;
use super::trace::{Event, Leader, Ranking};
use super::{
    Context, Coordinate, Evaluation, Optimizer, Rng, SearchResult, SolveOptions, Stage, StopReason,
    Tracer,
};
use crate::puzzle::Pos;

/// After this many evaluations on a board, the search asks whether there is an answer at all.
const DOUBT_AFTER: u64 = 200;

pub type NewOptimizer<'a> = &'a dyn Fn() -> Box<dyn Optimizer + 'a>;

/// Solves region after region on `field`, and stops at the first that cannot be solved.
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
    let mut evaluations = 0;
    let mut search = Search {
        options,
        new_optimizer,
        is_unsolvable,
        tracer,
        rng: super::rng(options.seed),
        best: 0.0,
    };

    let outcome = regions.iter().try_for_each(|region| {
        let cells = || field.positions(region.cells.iter().copied());
        search.tracer.event(&|| Event::Region(cells()));
        let mut problem =
            Problem::new(field, region, Budget::after(evaluations, deadline), options);
        let solved = search.solve_region(&mut problem);
        evaluations = problem.budget.spent();
        solved.inspect_err(|_| problem.undo())?;
        search.tracer.event(&|| Event::RegionSolved { lamps: problem.lamps() });
        Ok(())
    });
    let fitness = if outcome.is_ok() { 0.0 } else { search.best };
    SearchResult { outcome, fitness, evaluations }
}

struct Search<'a, 'o> {
    options: &'a SolveOptions,
    new_optimizer: NewOptimizer<'o>,
    is_unsolvable: &'a dyn Fn() -> bool,
    tracer: &'a mut dyn Tracer,
    rng: Rng,
    /// The best fitness in the current region.
    best: f64,
}

impl<'o> Search<'_, 'o> {
    /// On success the region's lamps stay on the field.
    fn solve_region(&mut self, problem: &mut Problem<'_>) -> Result<(), StopReason> {
        self.best = f64::INFINITY;
        let mut first = self.start(problem, problem.first_stage());
        // While this runs, the current member of `first` waits for its fitness.
        let mut second: Option<Population<'_>> = None;
        loop {
            problem.budget.check()?;
            if problem.budget.spent() == DOUBT_AFTER && (self.is_unsolvable)() {
                return Err(StopReason::Contradiction);
            }
            if second.is_none() && first.is_finished() {
                first = self.start(problem, problem.first_stage());
            }
            let population = second.as_mut().unwrap_or(&mut first);
            let score = self.evaluate(problem, population);
            if score.fitness == 0.0 {
                // With a copy of the generator, so that watching changes no later region.
                if self.tracer.wants_moves() {
                    let ranking = population.tell(0.0, &[], &mut self.rng.clone());
                    self.tracer.event(&|| Event::Ranked(population.stage, ranking));
                }
                return Ok(());
            }
            let has_budget = problem.budget.check().is_ok();
            let is_time = self.options.design.early_stage_two || population.is_in_last_epoch();
            if score.needs_stage_two && is_time && has_budget {
                second = Some(self.start(problem, Stage::Two));
                continue;
            }
            let stage = population.stage;
            let ranking = population.tell(score.fitness, problem.faults(stage), &mut self.rng);
            self.tracer.event(&|| Event::Ranked(stage, ranking));

            let is_over = score.hopeless || !has_budget;
            let failed = second.take_if(|second| is_over || second.is_finished());
            if let Some(failed) = &failed {
                let fitness = stage_two_penalty(failed.best);
                self.tracer.event(&|| Event::StageTwoFailed { fitness });
                let ranking = first.tell(fitness, &[], &mut self.rng);
                self.tracer.event(&|| Event::Ranked(Stage::One, ranking));
            }
            self.best = self.best.min(first.best);
            if score.hopeless && failed.is_none() {
                return Err(StopReason::Contradiction);
            }
        }
    }

    fn start(&mut self, problem: &Problem<'_>, stage: Stage) -> Population<'o> {
        let places = problem.places(stage);
        let coordinates = places.len();
        let size = population_within_memory(self.options.population(), coordinates);
        let epochs = if self.options.design.restarts || stage != problem.first_stage() {
            self.options.epochs()
        } else {
            usize::try_from(problem.budget.left()).unwrap_or(usize::MAX) / size
        };
        self.tracer.event(&|| Event::Population { stage, size, epochs, ways: Vec::new() });
        Population {
            optimizer: (self.new_optimizer)(),
            positions: vec![Coordinate::default(); size * coordinates],
            best: f64::INFINITY,
            told: 0,
            evaluation: 0,
            leaders: Ranking::default(),
            stage,
            size,
            places,
            epochs,
            cycles: self.options.encircles(),
        }
    }

    /// Moves the current member, scores it, and tells the observer.
    fn evaluate(&mut self, problem: &mut Problem<'_>, population: &mut Population<'_>) -> Score {
        let stage = population.stage;
        let range = population.current();
        let member = population.told % population.size;
        let epoch = population.epoch();
        let followed = population.leaders;
        population.evaluation = problem.budget.spent() + 1;
        let wants_moves = self.tracer.wants_moves();
        let mut moves = Vec::new();
        let (optimizer, positions, mut context) = population.parts(&[], &mut self.rng);
        context.moves = wants_moves.then_some(&mut moves);
        let position = &mut positions[range];
        if epoch == 0 {
            position.fill_with(|| context.random_coordinate());
            problem.put_clues_first(stage, position);
        } else {
            optimizer.propose(position, &mut context);
        }
        let a = context.a();
        let proposed = wants_moves.then(|| position.to_vec());
        let score = problem.evaluate(stage, position);
        self.tracer.evaluated(&Evaluation {
            stage,
            epoch,
            member,
            evaluations: problem.budget.spent(),
            fitness: score.fitness,
            a,
            followed,
            may_lead: true,
            candidate: &|| {
                problem.candidate(stage, proposed.as_deref().unwrap_or(position), &moves)
            },
        });
        score
    }
}

/// One optimizer and its members, from their random start to their last epoch.
struct Population<'a> {
    optimizer: Box<dyn Optimizer + 'a>,
    stage: Stage,
    size: usize,
    places: Vec<Pos>,
    epochs: usize,
    /// Whether it goes through its epochs again and again, and never ends.
    cycles: bool,
    /// Each member's position, one after another.
    positions: Vec<Coordinate>,
    /// How many scores the optimizer has been told.
    told: usize,
    /// The number of the evaluation that scores the current member.
    evaluation: u64,
    leaders: Ranking,
    best: f64,
}

impl Population<'_> {
    fn epoch(&self) -> usize {
        self.told / self.size
    }

    /// The optimizer, the positions, and what the optimizer may know.
    fn parts<'a>(
        &'a mut self,
        faults: &'a [usize],
        rng: &'a mut Rng,
    ) -> (&'a mut dyn Optimizer, &'a mut [Coordinate], Context<'a>) {
        let epoch = self.epoch().checked_sub(1).map_or(0, |moves| moves % self.epochs.max(1) + 1);
        let context = Context {
            member: self.told % self.size,
            population: self.size,
            epoch,
            epochs: self.epochs,
            places: &self.places,
            faults,
            rng,
            evaluation: self.evaluation,
            moves: None,
            ranking: None,
        };
        (&mut *self.optimizer, &mut self.positions, context)
    }

    /// Where the current member stands in `positions`.
    fn current(&self) -> Range<usize> {
        let start = self.told % self.size * self.places.len();
        start..start + self.places.len()
    }

    fn tell(&mut self, fitness: f64, faults: &[usize], rng: &mut Rng) -> Ranking {
        let range = self.current();
        let (optimizer, positions, mut context) = self.parts(faults, rng);
        optimizer.tell(&positions[range], fitness, &mut context);
        if let Some(ranking) = context.ranking {
            self.leaders = ranking;
        } else if fitness <= self.best {
            self.leaders = [Some(Leader { evaluation: self.evaluation, age: 0.0 }), None, None];
        }
        self.best = self.best.min(fitness);
        self.told += 1;
        self.leaders
    }

    fn is_in_last_epoch(&self) -> bool {
        self.epoch() == self.epochs
    }

    fn is_finished(&self) -> bool {
        !self.cycles && self.epoch() > self.epochs
    }
}
