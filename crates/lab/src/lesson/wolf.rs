//! Turns a wolf (one guess) from the solver's log into what the audience sees: a name, marks on its
//! faults, and a sentence that explains its fitness.
//!
//! The solver `thesis` computes the fitness as a weighted sum of six kinds of fault. The other
//! solvers make a *choice* of lamps for each clue or cell, and count the choices that fail. Once
//! all clues are met, they report `n` remaining faults as `n / (n + 1)`, which is always below 1.

use lightup_core::text::count;
use lightup_core::trace::{Fault, Move};
use lightup_core::{Board, Cell, Pos, SolveOptions, Stage, Violation};

use super::Depth;
use super::scene::{FaultMark, Wolf};
use super::snapshot::{ScoredWolf, Snapshot};

/// The mark and the name of each kind of fault of `thesis`, in the order of its weights.
const WEIGHTED_FAULTS: [(FaultMark, &str); 6] = [
    (FaultMark::Clash, "clashing lamp"),
    (FaultMark::Unmet, "wrong clue"),
    (FaultMark::Dark, "dark cell"),
    (FaultMark::Trap, "unmet edge clue"),
    (FaultMark::Trap, "dark walled-in cell"),
    (FaultMark::Trap, "trapped cell"),
];
/// A wolf's coordinates are shown only if it has at most this many.
const MAX_NUMBERS: usize = 12;

/// Describes the wolves and packs of one search, and holds the context that this needs.
#[derive(Clone, Copy)]
pub struct Describer<'a> {
    pub options: &'a SolveOptions,
    pub board: &'a Board,
    /// The cells that the search works on, sorted in row order.
    pub region: &'a [Pos],
    /// The lamps that the search cannot change: the forced ones, and those of other regions.
    pub fixed: &'a [Pos],
    pub depth: Depth,
}

impl Describer<'_> {
    /// Returns whether the solver is a Grey Wolf Optimizer. If not, the captions say "guess".
    pub fn has_wolves(self) -> bool {
        self.options.solver.has_wolves()
    }

    pub fn leader_name(self, rank: usize) -> &'static str {
        if self.has_wolves() { ["alpha", "beta", "delta"][rank] } else { "best" }
    }

    /// Returns the word for one member of the solver's population.
    pub fn member_noun(self) -> &'static str {
        if self.has_wolves() { "wolf" } else { "guess" }
    }

    /// Returns the word for several members of the solver's population.
    pub fn members_noun(self) -> &'static str {
        if self.has_wolves() { "wolves" } else { "guesses" }
    }

    /// Returns the Grey Wolf Optimizer's parameter `a`. Returns `None` for any other solver, and in
    /// epoch 0, which is the random start.
    pub fn a_to_show(self, pack: &Snapshot) -> Option<f32> {
        (self.has_wolves() && pack.epoch > 0).then_some(pack.a)
    }

    /// Returns the pack's stage and epoch in words, such as "stage one · epoch 2 of 10".
    pub fn status(self, pack: &Snapshot) -> String {
        // A search with the encircling step has no stages, and no last epoch.
        if self.options.encircles() {
            return match pack.epoch {
                0 => "random start".into(),
                epoch => format!("epoch {epoch}"),
            };
        }
        let stage = match pack.stage {
            Stage::One => "stage one",
            Stage::Two => "stage two",
        };
        match pack.epoch {
            0 if pack.size == 1 => stage.into(),
            0 => format!("{stage} · random start"),
            epoch => format!("{stage} · epoch {epoch} of {}", pack.epochs),
        }
    }

    /// Describes the leader of this rank under its leader's name, without highlighting its last
    /// move.
    pub fn leading_wolf(self, pack: &Snapshot, rank: usize) -> Wolf {
        let wolf = self.wolf(&pack.leaders[rank]);
        Wolf {
            name: self.leader_name(rank).into(),
            sources: Vec::new(),
            changed: Vec::new(),
            ..wolf
        }
    }

    /// Describes a wolf as a member of its pack, with a name such as "wolf 3".
    pub fn wolf(self, wolf: &ScoredWolf) -> Wolf {
        let ScoredWolf { member, evaluation, fitness, candidate, changed } = wolf;
        let mut sources = Vec::new();
        for (decision, step) in candidate.decisions.iter().zip(&candidate.moves) {
            if let Move::Discrete { leader, .. } = *step {
                sources.push((decision.at, leader));
            }
        }

        let mut numbers = Vec::new();
        if self.depth == Depth::Full && candidate.decisions.len() <= MAX_NUMBERS {
            for decision in &candidate.decisions {
                if let Some(number) = decision.number {
                    numbers.push((decision.at, number));
                }
            }
        }

        let marks = self.marks(wolf);
        Wolf {
            evaluation: *evaluation,
            name: format!("{} {}", self.member_noun(), member + 1),
            fitness: Some(rounded(*fitness)),
            account: self.explain_fitness(wolf, &marks),
            numbers,
            lamps: candidate.lamps.clone(),
            changed: changed.clone(),
            proposed: Vec::new(),
            marks,
            sources,
        }
    }

    /// Returns a mark for each fault that the solver counted, so that the marks match the fitness.
    fn marks(self, ScoredWolf { candidate, .. }: &ScoredWolf) -> Vec<(Pos, FaultMark)> {
        let mark = |pos, fault| match fault {
            Fault::Weighted(kind) => {
                let (mark, _) = WEIGHTED_FAULTS[kind];
                mark
            }
            Fault::Open => FaultMark::Open,
            Fault::Unplaced => self.mark_of_failed_choice(pos, &candidate.lamps),
        };
        candidate.faults.iter().map(|&(pos, fault)| (pos, mark(pos, fault))).collect()
    }

    /// Returns the mark for the clue or cell at `pos`, whose choice failed in a wolf with `lamps`.
    fn mark_of_failed_choice(self, pos: Pos, lamps: &[Pos]) -> FaultMark {
        let Some(Cell::Clue(wanted)) = self.board.get(pos) else { return FaultMark::Stuck };
        let is_lamp = |cell: &Pos| lamps.contains(cell) || self.fixed.contains(cell);
        let lamps_beside = self.board.neighbours(pos).filter(is_lamp).count();
        if lamps_beside == usize::from(wanted) { FaultMark::Blocking } else { FaultMark::Unmet }
    }

    /// Describes the lamps from which `thesis` starts its second stage.
    ///
    /// The solver has not scored these lamps, so the marks come from the rule checker. Dark cells
    /// are not marked, because lighting them is the job of the second stage.
    pub fn candidate(self, lamps: Vec<Pos>) -> Wolf {
        let is_in_region = |pos: Pos| self.region.binary_search(&pos).is_ok();
        let mark = |violation| match violation {
            Violation::WrongClue(pos) if self.board.neighbours(pos).any(is_in_region) => {
                Some((pos, FaultMark::Unmet))
            }
            Violation::Clash(pos) if is_in_region(pos) => Some((pos, FaultMark::Clash)),
            _ => None,
        };
        let violations = self.board.violations(&[self.fixed, &lamps].concat());
        let marks = violations.into_iter().filter_map(mark).collect();
        Wolf { lamps, marks, ..Wolf::default() }
    }

    /// Returns a sentence that explains how the wolf's faults add up to its fitness.
    fn explain_fitness(self, wolf: &ScoredWolf, marks: &[(Pos, FaultMark)]) -> String {
        let fitness = rounded(wolf.fitness);
        let faults = &wolf.candidate.faults;
        let Some(&(_, first_fault)) = faults.first() else {
            return "Fitness 0: every rule is kept here.".into();
        };

        let number = faults.len();
        let clues_met = format!("Fitness {fitness} = {number}/({number}+1): every clue is met");
        // All of a wolf's faults come from one way of scoring, so the first shows which way it is.
        match first_fault {
            Fault::Weighted(_) => format!("Fitness {fitness} = {}.", self.weighted_sum(faults)),
            Fault::Open => {
                format!("{clues_met}, with {} left to stage two.", count(number, "cell"))
            }
            Fault::Unplaced if wolf.fitness < 1.0 => {
                format!("{clues_met}, but {} of stage two failed.", count(number, "choice"))
            }
            Fault::Unplaced => format!("Fitness {fitness} = {}", self.failed_choices(marks)),
        }
    }

    /// Writes the faults of `thesis` as a sum, such as "2 clashing lamps × 5 + 1 dark cell × 1".
    fn weighted_sum(self, faults: &[(Pos, Fault)]) -> String {
        let mut terms = Vec::new();
        for (kind, (_, name)) in WEIGHTED_FAULTS.into_iter().enumerate() {
            let times = faults.iter().filter(|(_, fault)| *fault == Fault::Weighted(kind)).count();
            if times > 0 {
                terms.push(format!("{} × {}", count(times, name), self.options.weights[kind]));
            }
        }
        terms.join(" + ")
    }

    /// Writes the failed choices as a sum, such as "2 unmet clues + 1 stuck cell." A blocking clue
    /// looks correct on the board, so a further sentence explains why it counts.
    fn failed_choices(self, marks: &[(Pos, FaultMark)]) -> String {
        let times = |kind| marks.iter().filter(|(_, mark)| *mark == kind).count();
        let mut terms = Vec::new();
        for (kind, name) in [
            (FaultMark::Unmet, "unmet clue"),
            (FaultMark::Stuck, "stuck cell"),
            (FaultMark::Blocking, "blocking clue"),
        ] {
            if times(kind) > 0 {
                terms.push(count(times(kind), name));
            }
        }

        let reason = if times(FaultMark::Blocking) == 0 {
            ""
        } else if self.options.repair {
            " Such a clue is met, but it forbids a lamp that is needed beside it."
        } else {
            " Such a clue is met, but its own choice broke a rule."
        };
        format!("{}.{reason}", terms.join(" + "))
    }
}

/// Rounds a fitness to two decimals. A fitness below 1 means that every clue is met, so it is never
/// rounded up to 1.
pub fn rounded(fitness: f64) -> f64 {
    let rounded = (fitness * 100.0).round() / 100.0;
    if fitness < 1.0 { rounded.min(0.99) } else { rounded }
}
