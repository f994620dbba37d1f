//! One region of a board as an optimization problem: a position goes in, and its fitness comes out.
//!
//! A *position* is an optimizer's guess. It has one coordinate for each *choice*, which is a clue
//! or a cell that must be decided, and a decoder turns it into lamps. Its *fitness* is normally the
//! number of choices that failed, so 0 means that the region is solved.
//!
//! A region is solved in two stages. A position of *stage one* places the lamps around the clues.
//! If it meets every clue, a position of *stage two* decides the cells that are still open. With
//! the encircling step the stages are *joined*: one position decides both the clues and the cells.

use super::budget::Budget;
use super::choice::Choice;
use super::decoder::{Decoded, Decoder, Stages};
use super::field::Field;
use super::regions::Region;
use super::trace::{Candidate, Fault, Move};
use super::{Coordinate, SolveOptions, Stage};
use crate::puzzle::Pos;

/// Scores positions for one region, and counts those evaluations against a budget.
pub struct Problem<'a> {
    field: &'a mut Field,
    region: &'a Region,
    pub budget: Budget<'a>,
    stages: Stages,
    /// The decoder of each stage, indexed by [`Stage`].
    decoders: [Decoder; 2],
    /// The field's checkpoint before any move in the region. Stage one starts from here.
    region_start: usize,
    /// The checkpoint from which stage two starts. It comes after the lamps of the last stage-one
    /// position that met every clue.
    stage_two_start: usize,
}

/// The result of evaluating one position.
#[derive(Clone, Copy)]
pub struct Score {
    /// Lower is better, and 0 means that the position solves the region.
    pub fitness: f64,
    /// True if this is a stage-one position that met every clue, but left some cells open.
    pub needs_stage_two: bool,
    /// True if the position failed in a way that no other position of this stage could avoid.
    pub hopeless: bool,
}

impl<'a> Problem<'a> {
    /// Sets up the first stage of `region`, and adds the region's allowance to `budget`.
    pub fn new(
        field: &'a mut Field,
        region: &'a Region,
        mut budget: Budget<'a>,
        options: &SolveOptions,
    ) -> Self {
        let mut allowed = options.budget.unwrap_or_else(|| default_budget(region.cells.len()));
        if options.regions_share_budget {
            allowed = allowed.saturating_sub(budget.spent());
        }
        budget.allow(allowed);

        let stages = if options.encircles() { Stages::Joined } else { Stages::Separate };
        let start = field.checkpoint();
        let mut problem = Self {
            field,
            region,
            budget,
            stages,
            decoders: [Decoder::new(options, stages), Decoder::new(options, stages)],
            region_start: start,
            stage_two_start: start,
        };
        problem.prepare_first_stage();
        problem
    }

    /// Gives the decoder of the first stage its choices.
    fn prepare_first_stage(&mut self) {
        let stage = self.first_stage();
        let is_joined = self.stages == Stages::Joined;
        let choices = &mut self.decoders[stage as usize].choices;

        choices.extend(self.region.clues.iter().map(|&clue| Choice::around_clue(self.field, clue)));
        if is_joined || stage == Stage::Two {
            choices.extend(choices_on_open_cells(self.field, self.region));
        }
        if is_joined {
            // The encircling step finds the choices near a failure by binary search, so it needs
            // them in row order.
            choices.sort_unstable_by_key(|choice| choice.at);
        }
    }

    /// Sets stage two up to decide the cells that are open on the field right now.
    fn prepare_stage_two(&mut self) {
        let choices = &mut self.decoders[Stage::Two as usize].choices;
        choices.clear();
        choices.extend(choices_on_open_cells(self.field, self.region));
        self.stage_two_start = self.field.checkpoint();
    }

    /// Returns the stage with which the search starts. A region without clues skips stage one.
    pub fn first_stage(&self) -> Stage {
        if self.region.clues.is_empty() { Stage::Two } else { Stage::One }
    }

    fn decoder(&self, stage: Stage) -> &Decoder {
        &self.decoders[stage as usize]
    }

    /// Returns the clue or cell that each coordinate of `stage` decides. If the stages are joined,
    /// the list is in row order.
    pub fn places(&self, stage: Stage) -> Vec<Pos> {
        self.decoder(stage).places(self.field)
    }

    /// Returns the indices of the choices that failed in the last position of `stage`.
    pub fn faults(&self, stage: Stage) -> &[usize] {
        &self.decoder(stage).failed
    }

    /// If the stages are joined, changes `position` so that it decides all clues before any cell.
    pub fn put_clues_first(&self, stage: Stage, position: &mut [Coordinate]) {
        if self.stages == Stages::Joined {
            self.decoder(stage).put_clues_first(position);
        }
    }

    /// Decodes, repairs and scores a position. Its lamps stay on the field until the next call.
    pub fn evaluate(&mut self, stage: Stage, position: &mut [Coordinate]) -> Score {
        self.budget.spend();
        self.field.undo_to(match stage {
            Stage::One => self.region_start,
            Stage::Two => self.stage_two_start,
        });
        let decoder = &mut self.decoders[stage as usize];
        let Decoded { penalty, hopeless } = decoder.decode(self.field, position);
        if penalty > 0 || !self.is_followed_by_stage_two(stage) {
            return Score { fitness: penalty as f64, needs_stage_two: false, hopeless };
        }

        // Every clue is met, so the fitness depends on how much is left for stage two.
        self.prepare_stage_two();
        let open_cells = self.decoder(Stage::Two).choices.len();
        let fitness = stage_two_penalty(open_cells as f64);
        Score { fitness, needs_stage_two: open_cells > 0, hopeless }
    }

    fn is_followed_by_stage_two(&self, stage: Stage) -> bool {
        stage == Stage::One && self.stages == Stages::Separate
    }

    /// Returns the lamps that the last evaluation left in the region, in row order.
    pub fn lamps(&self) -> Vec<Pos> {
        self.field.positions(self.field.lamps_since(self.region_start))
    }

    /// Describes the last evaluation for the demo. `proposed` is its position before the repair,
    /// and `moves` records how the optimizer arrived at that position.
    pub fn candidate(&self, stage: Stage, proposed: &[Coordinate], moves: &[Move]) -> Candidate {
        let decisions = self.decoder(stage).decisions(self.field, proposed);

        let mut faults = Vec::new();
        for decision in &decisions {
            if decision.held.is_none() {
                faults.push((decision.at, Fault::Unplaced));
            }
        }
        if faults.is_empty() && self.is_followed_by_stage_two(stage) {
            for open_cell in self.places(Stage::Two) {
                faults.push((open_cell, Fault::Open));
            }
        }
        Candidate { lamps: self.lamps(), decisions, moves: moves.to_vec(), faults }
    }

    /// Undoes every move in the region.
    pub fn undo(&mut self) {
        self.field.undo_to(self.region_start);
    }
}

/// Returns one choice for each cell of `region` that is still undecided.
fn choices_on_open_cells(field: &Field, region: &Region) -> impl Iterator<Item = Choice> {
    region.cells.iter().filter(|&&cell| field.is_open(cell)).map(|&cell| Choice::on_cell(cell))
}

/// Returns the fitness of a stage-one position that meets every clue, but leaves `unsolved` cells
/// open or failing in stage two. The result is below 1, so such a position always ranks above one
/// that misses a clue.
pub fn stage_two_penalty(unsolved: f64) -> f64 {
    unsolved / (unsolved + 1.0)
}

/// Returns how many evaluations a region with this many cells gets by default. A huge region gets
/// fewer, because each evaluation of it is slow.
fn default_budget(cells: usize) -> u64 {
    const MAX_EVALUATIONS: u64 = 20_000;
    const MAX_EVALUATIONS_TIMES_CELLS: u64 = 40_000_000;
    (MAX_EVALUATIONS_TIMES_CELLS / cells.max(1) as u64).min(MAX_EVALUATIONS)
}
