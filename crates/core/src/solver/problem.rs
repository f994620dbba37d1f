//! One region as an optimization problem: a position goes in, and its fitness comes out.

use super::budget::Budget;
use super::decoder::{Choice, Decoded, Decoder};
use super::field::Field;
use super::regions::Region;
use super::trace::{Candidate, Fault, Move};
use super::{Coordinate, SolveOptions, Stage};
use crate::puzzle::Pos;

pub struct Problem<'a> {
    field: &'a mut Field,
    region: &'a Region,
    pub budget: Budget<'a>,
    /// The field before any move in the region.
    start: usize,
    /// The decoder of each stage, with the checkpoint from which it decodes. That of stage two
    /// belongs to the last stage-one position that had no penalty.
    stages: [(Decoder, usize); 2],
    /// Whether a position of the first stage holds the cells too, so that no second one follows.
    is_joined: bool,
}

/// How a position fared.
#[derive(Clone, Copy)]
pub struct Score {
    /// 0 if the position solves the region.
    pub fitness: f64,
    /// A stage-one position met every clue, and left open cells for stage two.
    pub needs_stage_two: bool,
    /// Every other position of this stage would fail too.
    pub hopeless: bool,
}

impl<'a> Problem<'a> {
    pub fn new(
        field: &'a mut Field,
        region: &'a Region,
        mut budget: Budget<'a>,
        options: &SolveOptions,
    ) -> Self {
        let allowed = options.budget.unwrap_or_else(|| default_budget(region.cells.len()));
        let used = if options.regions_share_budget { budget.spent() } else { 0 };
        budget.allow(allowed.saturating_sub(used));
        let is_joined = options.encircles();
        let start = field.checkpoint();
        let mut stages = [(); 2].map(|()| (Decoder::new(options, is_joined), start));
        stages[0].0.choices.extend(region.clues.iter().map(|&it| Choice::around_clue(field, it)));
        let mut problem = Self { field, region, budget, start, stages, is_joined };
        if problem.is_joined || problem.first_stage() == Stage::Two {
            problem.prepare_stage_two();
        }
        if problem.is_joined {
            let cells = std::mem::take(&mut problem.stages[1].0.choices);
            let first = problem.first_stage() as usize;
            let choices = &mut problem.stages[first].0.choices;
            choices.extend(cells);
            choices.sort_unstable_by_key(|choice| choice.at);
        }
        problem
    }

    /// A region without clues has no stage one.
    pub fn first_stage(&self) -> Stage {
        if self.region.clues.is_empty() { Stage::Two } else { Stage::One }
    }

    /// The clue or cell of each coordinate. If the stages are joined, they are in row order.
    pub fn places(&self, stage: Stage) -> Vec<Pos> {
        self.stages[stage as usize].0.places(self.field)
    }

    /// The coordinates of the last position of this stage for which no placement held.
    pub fn faults(&self, stage: Stage) -> &[usize] {
        &self.stages[stage as usize].0.failed
    }

    /// Moves the cells' turns behind those of the clues, if a position has both.
    pub fn put_clues_first(&self, stage: Stage, position: &mut [Coordinate]) {
        if self.is_joined {
            self.stages[stage as usize].0.put_clues_first(self.field, position);
        }
    }

    /// Repairs and scores a position. Its lamps stay on the field until the next call.
    pub fn evaluate(&mut self, stage: Stage, position: &mut [Coordinate]) -> Score {
        self.budget.spend();
        let (decoder, start) = &mut self.stages[stage as usize];
        self.field.undo_to(*start);
        let Decoded { penalty, hopeless } = decoder.decode(self.field, position);
        if penalty > 0 || stage == Stage::Two || self.is_joined {
            return Score { fitness: penalty as f64, needs_stage_two: false, hopeless };
        }
        self.prepare_stage_two();
        let open = self.stages[Stage::Two as usize].0.choices.len();
        Score { fitness: stage_two_penalty(open as f64), needs_stage_two: open > 0, hopeless }
    }

    fn prepare_stage_two(&mut self) {
        let (decoder, start) = &mut self.stages[Stage::Two as usize];
        let open = self.region.cells.iter().filter(|&&cell| self.field.is_open(cell));
        decoder.choices.clear();
        decoder.choices.extend(open.map(|&cell| Choice::on_cell(cell)));
        *start = self.field.checkpoint();
    }

    /// The region's lamps, as the last position left them.
    pub fn lamps(&self) -> Vec<Pos> {
        self.field.positions(self.field.lamps_since(self.start))
    }

    /// The last position, for a tracer: it was `proposed` by `moves`.
    pub fn candidate(&self, stage: Stage, proposed: &[Coordinate], moves: &[Move]) -> Candidate {
        let decisions = self.stages[stage as usize].0.decisions(self.field, proposed);
        let unplaced = decisions.iter().filter(|decision| decision.held.is_none());
        let mut faults: Vec<_> = unplaced.map(|decision| (decision.at, Fault::Unplaced)).collect();
        if faults.is_empty() && stage == Stage::One && !self.is_joined {
            let open = &self.stages[Stage::Two as usize].0.choices;
            faults.extend(open.iter().map(|cell| (self.field.pos(cell.at), Fault::Open)));
        }
        Candidate { lamps: self.lamps(), decisions, moves: moves.to_vec(), faults }
    }

    /// Takes back every move in the region.
    pub fn undo(&mut self) {
        self.field.undo_to(self.start);
    }
}

/// The fitness of a stage-one position that meets every clue, but leaves so much undone in stage
/// two. It is below 1, so better than any position that misses a clue.
pub fn stage_two_penalty(undone: f64) -> f64 {
    undone / (undone + 1.0)
}

/// The evaluations that a region gets unless the caller says otherwise. Those of a huge region are
/// slow, so it gets fewer.
fn default_budget(cells: usize) -> u64 {
    (40_000_000 / cells.max(1) as u64).min(20_000)
}
