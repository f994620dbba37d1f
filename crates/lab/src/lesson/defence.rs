//! Picks a run of `thesis` in which an audience can see the optimizer work.
//!
//! With its published 200 wolves, the model nearly always has its best guess in the random start,
//! and the 500 epochs after that change nothing. The thesis also tried 10 wolves, 10 epochs and no
//! preprocessing. With those the pack has to move, but it wins less often. So many seeds are tried,
//! and the audience is told how they fared.

use std::cmp::Reverse;

use lightup_core::text::with_commas;
use lightup_core::trace::Event;
use lightup_core::{
    Board, Difficulty, Evaluation, Level, Size, SolveOptions, SolvedBy, Solver, Stage, Tracer,
    solve_traced,
};

const WOLVES: usize = 10;
const EPOCHS: usize = 10;
const MAX_SEEDS: usize = 1_000;
/// The seeds times the board's cells. It is no time, so that every machine picks the same seed.
const SEEDS_WORK: usize = 200_000;

/// The settings `given`, with the fewest wolves and the fewest epochs that the thesis tried.
pub fn smallest_pack(given: &SolveOptions) -> SolveOptions {
    SolveOptions { population: Some(WOLVES), epochs: Some(EPOCHS), ..given.clone() }
}

/// What a level usually lets the thesis's model show. docs/demo.md has the measurements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Among a few puzzles, one has a hunt.
    Hunt,
    /// The preprocessing wins, and the wolves alone do not.
    Rules,
    /// The wolves lose most puzzles.
    Loss,
}

impl Outlook {
    pub fn of(level: Level, given: &SolveOptions) -> Self {
        let Size::Square(side) = level.size() else { return Self::Loss };
        let is_picked = PickedRun::is_wanted(given);
        match side {
            ..=10 => Self::Hunt,
            _ if !given.preprocess => Self::Loss,
            _ if level.difficulty() == Difficulty::Easy => Self::Rules,
            14 if is_picked => Self::Hunt,
            _ => Self::Loss,
        }
    }
}

/// What a run of `thesis` has to show, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    Loss,
    /// The preprocessing solves the board, and no wolf runs.
    Rules,
    /// A win that is not such a hunt, as by a random start or by the last pass.
    Win,
    /// Three leaders pull the pack, that improves its best in stage one, and a wolf's move wins.
    Hunt,
}

/// The run that was picked, and how the others fared.
pub struct PickedRun {
    pub options: SolveOptions,
    pub showing: Showing,
    /// The seeds from 1 on that were tried with these settings.
    pub seeds: usize,
    pub wins: usize,
}

impl PickedRun {
    /// Whether these settings are for `thesis`, and leave its pack and its seed to the demo.
    pub fn is_wanted(given: &SolveOptions) -> bool {
        let has_default_seed = given.seed == SolveOptions::default().seed;
        let leaves_pack = given.population.is_none() && given.epochs.is_none();
        given.solver == Solver::Thesis && has_default_seed && leaves_pack
    }

    /// Tries seeds with the settings `given`. If those name no pack, it takes the thesis's smallest,
    /// and tries that without preprocessing too.
    pub fn new(board: &Board, given: &SolveOptions) -> Self {
        if given.population.is_some() || given.epochs.is_some() {
            return Self::among_seeds(board, given);
        }
        let small = smallest_pack(given);
        let unaided =
            Self::among_seeds(board, &SolveOptions { preprocess: false, ..small.clone() });
        if unaided.showing == Showing::Hunt || !given.preprocess {
            return unaided;
        }
        let aided = Self::among_seeds(board, &small);
        if aided.showing >= unaided.showing { aided } else { unaided }
    }

    fn among_seeds(board: &Board, options: &SolveOptions) -> Self {
        let pack_work = options.population().saturating_mul(options.epochs()).max(1);
        let seeds = SEEDS_WORK * WOLVES * EPOCHS / pack_work / board.cells().len();
        let seeds = seeds.clamp(1, MAX_SEEDS);
        let with_seed = |seed| SolveOptions { seed, ..options.clone() };

        let ratings: Vec<(u64, Rating)> =
            (1..=seeds as u64).map(|seed| (seed, Rating::of(board, &with_seed(seed)))).collect();
        let wins = ratings.iter().filter(|(_, rating)| rating.showing > Showing::Loss).count();
        let best = ratings.iter().min_by_key(|(_, rating)| Reverse(rating));
        let &(seed, Rating { showing, .. }) = best.expect("at least one seed was tried");
        Self { options: with_seed(seed), showing, seeds, wins }
    }

    /// Says what was picked, and how often such a run wins.
    pub fn explanation(&self) -> String {
        let [seeds, wins] = [self.seeds, self.wins].map(|number| with_commas(number as u64));
        let preprocessing = if self.options.preprocess { "" } else { "no " };
        let tried = format!(
            "With {} wolves, {} epochs and {preprocessing}preprocessing, this puzzle is won by {wins} of {seeds} seeds",
            self.options.population(),
            self.options.epochs()
        );
        match self.showing {
            Showing::Hunt => {
                format!("{tried}. We picked one in which the pack improves and a move wins.")
            }
            Showing::Win => format!("{tried}. We picked one that wins."),
            Showing::Rules => "With its preprocessing, the thesis won nearly every easy puzzle. \
                               Here is why: three rules solve this one before any wolf runs."
                .into(),
            Showing::Loss => format!("{tried}."),
        }
    }
}

/// How well one run suits an audience. Ratings compare field by field, and greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rating {
    showing: Showing,
    /// The story follows one candidate through stage two, so this leaves no gap in it.
    has_one_candidate: bool,
    /// The move that the story tells slowly is from the first epoch.
    improves_at_once: bool,
    better_epochs: usize,
}

impl Rating {
    fn of(board: &Board, options: &SolveOptions) -> Self {
        let mut trace = Progress::default();
        let options = SolveOptions { fallback: false, ..options.clone() };
        let solution = solve_traced(board, &options, &mut trace);
        let improves_in_stage_one = trace.better_epochs.iter().any(|it| it.stage == Stage::One);
        let showing = match solution.solved_by {
            None => Showing::Loss,
            Some(SolvedBy::Rules) => Showing::Rules,
            Some(_) if improves_in_stage_one && trace.ends_on_winning_move => Showing::Hunt,
            Some(_) => Showing::Win,
        };
        Self {
            showing,
            has_one_candidate: trace.packs <= 2,
            improves_at_once: trace.better_epochs.first().is_some_and(|it| it.epoch == 1),
            better_epochs: trace.better_epochs.len(),
        }
    }
}

/// What the moves of a run have achieved. Only a move with three different leaders counts.
#[derive(Default)]
struct Progress {
    packs: usize,
    /// The best fitness of the current pack.
    best: f64,
    /// The epochs in which a move gave its pack a new best.
    better_epochs: Vec<EpochOfStage>,
    ends_on_winning_move: bool,
}

#[derive(PartialEq)]
struct EpochOfStage {
    stage: Stage,
    epoch: usize,
}

impl Tracer for Progress {
    fn evaluated(&mut self, evaluation: &Evaluation<'_>) {
        let &Evaluation { stage, epoch, member, fitness, followed, .. } = evaluation;
        if epoch == 0 && member == 0 {
            self.packs += 1;
            self.best = f64::INFINITY;
        }
        let is_pulled = followed.iter().all(Option::is_some);
        let now = EpochOfStage { stage, epoch };
        if is_pulled && fitness < self.best && self.better_epochs.last() != Some(&now) {
            self.better_epochs.push(now);
        }
        self.best = self.best.min(fitness);
        // A weight may be 0, so a fitness of 0 is not always an answer.
        self.ends_on_winning_move =
            is_pulled && fitness == 0.0 && (evaluation.candidate)().faults.is_empty();
    }

    fn event(&mut self, _: &dyn Fn() -> Event) {}
}

#[cfg(test)]
mod tests;
