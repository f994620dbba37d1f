//! Picks settings and a seed with which an audience, such as that of a thesis defence, can see the
//! solver `thesis` at work.
//!
//! That solver is the Grey Wolf Optimizer model from Vincent Kurniawan's thesis. A pack of guesses
//! (wolves) moves towards its three best (the leaders), once in each epoch. Stage one places the
//! lamps around the clues, and stage two lights the rest of the board.
//!
//! With the published 200 wolves, the best guess is nearly always among the random ones at the
//! start, and the 500 epochs after that change nothing. The thesis also tried 10 wolves, 10 epochs
//! and no preprocessing. With those settings the pack has to move, but it wins less often. So this
//! file tries many seeds, picks the best one to watch, and tells the audience how many of them win.

use lightup_core::text::with_commas;
use lightup_core::trace::Event;
use lightup_core::{
    Board, Difficulty, Evaluation, Level, Size, SolveOptions, SolvedBy, Solver, Stage, Tracer,
    solve_traced,
};

const WOLVES: usize = 10;
const EPOCHS: usize = 10;
const MAX_SEEDS: usize = 1_000;
/// Limits the seeds tried times the board's cells, for a pack of `WOLVES` and `EPOCHS`. A time
/// limit would make the chosen seed depend on the machine's speed.
const MAX_SEED_WORK: usize = 200_000;

/// Returns the `given` settings with the fewest wolves and epochs that the thesis tried.
pub fn smallest_pack(given: &SolveOptions) -> SolveOptions {
    SolveOptions { population: Some(WOLVES), epochs: Some(EPOCHS), ..given.clone() }
}

/// What a demo of `thesis` can usually show on a level. The measurements behind it are in
/// docs/reference/demo.md.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Among a few puzzles, there is usually one that the pack wins by its moves.
    PackAtWork,
    /// Preprocessing solves the puzzles, and the wolves cannot solve them without it.
    Rules,
    /// The wolves lose most puzzles.
    Loss,
}

impl Outlook {
    /// Predicts what the demo can show on this level with the `given` settings.
    pub fn of(level: Level, given: &SolveOptions) -> Self {
        // The daily, weekly and monthly puzzles are too large for the wolves.
        let Size::Square(side) = level.size() else { return Self::Loss };
        if side <= 10 {
            return Self::PackAtWork;
        }
        if !given.preprocess {
            return Self::Loss;
        }
        if level.difficulty() == Difficulty::Easy {
            return Self::Rules;
        }
        // On 14x14, the wolves win often enough only if the demo may pick their seed.
        if side == 14 && PickedSearch::is_wanted(given) { Self::PackAtWork } else { Self::Loss }
    }
}

/// What one search of `thesis` shows an audience. The variants go from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    /// The solver finds no answer.
    Loss,
    /// Preprocessing solves the board, so no wolf is needed.
    Rules,
    /// The wolves win without showing the whole model, for example by a lucky random start.
    Win,
    /// The search shows the whole model: moves towards three leaders improve the best fitness in
    /// stage one, and such a move finds the answer.
    PackAtWork,
}

/// The search that was picked for the audience, and how many of the seeds tried win.
pub struct PickedSearch {
    /// The settings that repeat the search, including its seed.
    pub options: SolveOptions,
    pub showing: Showing,
    /// How many seeds were tried with these settings, starting at seed 1.
    pub seeds: usize,
    /// How many of those seeds solve the board.
    pub wins: usize,
}

impl PickedSearch {
    /// Returns whether the demo should pick a search. It should if the solver is `thesis`, and the
    /// user has set no seed, population or number of epochs.
    pub fn is_wanted(given: &SolveOptions) -> bool {
        let has_default_seed = given.seed == SolveOptions::default().seed;
        let leaves_pack = given.population.is_none() && given.epochs.is_none();
        given.solver == Solver::Thesis && has_default_seed && leaves_pack
    }

    /// Picks the best search to watch on this board.
    ///
    /// If the `given` settings have a population or a number of epochs, only the seed is picked.
    /// Otherwise this uses the smallest pack, and prefers a search without preprocessing.
    pub fn new(board: &Board, given: &SolveOptions) -> Self {
        if given.population.is_some() || given.epochs.is_some() {
            return Self::best_of_many_seeds(board, given);
        }

        let small = smallest_pack(given);
        let without_preprocessing =
            Self::best_of_many_seeds(board, &SolveOptions { preprocess: false, ..small.clone() });
        if without_preprocessing.showing == Showing::PackAtWork || !given.preprocess {
            return without_preprocessing;
        }

        let with_preprocessing = Self::best_of_many_seeds(board, &small);
        if with_preprocessing.showing >= without_preprocessing.showing {
            with_preprocessing
        } else {
            without_preprocessing
        }
    }

    /// Rates the search of each seed, and picks the lowest seed that has the best rating.
    fn best_of_many_seeds(board: &Board, options: &SolveOptions) -> Self {
        let seeds = seeds_to_try(board, options);
        let with_seed = |seed| SolveOptions { seed, ..options.clone() };

        let mut wins = 0;
        let mut best: Option<(u64, Rating)> = None;
        for seed in 1..=seeds as u64 {
            let rating = Rating::of(board, &with_seed(seed));
            if rating.showing != Showing::Loss {
                wins += 1;
            }
            if best.is_none_or(|(_, best_rating)| rating > best_rating) {
                best = Some((seed, rating));
            }
        }

        let (seed, rating) = best.expect("at least one seed was tried");
        Self { options: with_seed(seed), showing: rating.showing, seeds, wins }
    }

    /// Returns a note for the audience that says what was picked, and how many seeds win.
    pub fn explanation(&self) -> String {
        let seeds = with_commas(self.seeds as u64);
        let wins = with_commas(self.wins as u64);
        let preprocessing = if self.options.preprocess { "" } else { "no " };
        let tried = format!(
            "With {} wolves, {} epochs and {preprocessing}preprocessing, this puzzle is won by {wins} of {seeds} seeds",
            self.options.population(),
            self.options.epochs()
        );
        match self.showing {
            Showing::PackAtWork => {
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

/// Returns how many seeds fit into the work limit. A larger board or a larger pack gets fewer.
fn seeds_to_try(board: &Board, options: &SolveOptions) -> usize {
    let allowed_work = MAX_SEED_WORK * WOLVES * EPOCHS;
    let moves_per_search = options.population().saturating_mul(options.epochs()).max(1);
    let seeds = allowed_work / moves_per_search / board.cells().len();
    seeds.clamp(1, MAX_SEEDS)
}

/// How well one search suits an audience. Ratings compare field by field, and greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rating {
    showing: Showing,
    /// Whether stage two ran at most once. The demo shows only the last time that it ran, so such a
    /// search is shown without a gap.
    has_one_candidate: bool,
    /// Whether the first improvement comes in epoch 1. The demo explains one move of that epoch in
    /// detail, and a move that improves the pack is the best example.
    improves_at_once: bool,
    /// How many epochs improved the pack's best fitness.
    improving_epochs: usize,
}

impl Rating {
    /// Solves the board with these settings, and rates that search.
    fn of(board: &Board, options: &SolveOptions) -> Self {
        let mut progress = Progress::default();
        let options = SolveOptions { fallback: false, ..options.clone() };
        let solution = solve_traced(board, &options, &mut progress);

        let improvements = &progress.improving_epochs;
        let improves_in_stage_one = improvements.iter().any(|epoch| epoch.stage == Stage::One);
        let shows_pack_at_work = improves_in_stage_one && progress.ends_on_winning_move;
        let showing = match solution.solved_by {
            None => Showing::Loss,
            Some(SolvedBy::Rules) => Showing::Rules,
            Some(_) if shows_pack_at_work => Showing::PackAtWork,
            Some(_) => Showing::Win,
        };
        Self {
            showing,
            // One pack is for stage one, and each further pack is a run of stage two.
            has_one_candidate: progress.packs <= 2,
            improves_at_once: improvements.first().is_some_and(|first| first.epoch == 1),
            improving_epochs: improvements.len(),
        }
    }
}

/// Watches a search, and records what the wolves' moves achieve. A move counts only if three
/// different leaders pulled the wolf.
#[derive(Default)]
struct Progress {
    /// How many packs have started.
    packs: usize,
    /// The best fitness of the current pack.
    best: f64,
    /// The epochs in which a move improved its pack's best fitness.
    improving_epochs: Vec<EpochOfStage>,
    /// Whether the latest evaluation was of a move that found the answer.
    ends_on_winning_move: bool,
}

/// An epoch's number together with its stage, since each stage counts its epochs from 0.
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

        let has_three_leaders = followed.iter().all(Option::is_some);
        let this_epoch = EpochOfStage { stage, epoch };
        let is_epoch_recorded = self.improving_epochs.last() == Some(&this_epoch);
        if has_three_leaders && fitness < self.best && !is_epoch_recorded {
            self.improving_epochs.push(this_epoch);
        }
        self.best = self.best.min(fitness);

        // The user can give a kind of fault the weight 0, so a fitness of 0 may still have faults.
        self.ends_on_winning_move =
            has_three_leaders && fitness == 0.0 && (evaluation.candidate)().faults.is_empty();
    }

    fn event(&mut self, _: &dyn Fn() -> Event) {}
}

#[cfg(test)]
mod tests;
