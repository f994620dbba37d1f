//! A scored wolf as it is drawn, and its fitness in words.

use lightup_core::text::count;
use lightup_core::trace::{Fault, Move};
use lightup_core::{Board, Cell, Pos, SolveOptions, Violation};

use super::Depth;
use super::log::{ScoredWolf, Snapshot};
use super::scene::{FaultMark, Wolf};

/// The faults of `thesis`, in the order of its weights.
const WEIGHTED: [(FaultMark, &str); 6] = [
    (FaultMark::Clash, "clashing lamp"),
    (FaultMark::Unmet, "wrong clue"),
    (FaultMark::Dark, "dark cell"),
    (FaultMark::Trap, "unmet edge clue"),
    (FaultMark::Trap, "dark walled-in cell"),
    (FaultMark::Trap, "trapped cell"),
];
/// A longer row of numbers is not shown.
const MAX_NUMBERS: usize = 12;

/// Describes the members of one solver's populations, in one region.
#[derive(Clone, Copy)]
pub struct Describe<'a> {
    pub options: &'a SolveOptions,
    pub board: &'a Board,
    /// In row order.
    pub region: &'a [Pos],
    /// The lamps that stand outside the region, or were forced.
    pub fixed: &'a [Pos],
    pub depth: Depth,
}

impl Describe<'_> {
    pub fn has_wolves(self) -> bool {
        self.options.solver.has_wolves()
    }

    pub fn leader(self, rank: usize) -> &'static str {
        if self.has_wolves() { ["alpha", "beta", "delta"][rank] } else { "best" }
    }

    /// The word for one member and for several.
    pub fn members(self) -> [&'static str; 2] {
        if self.has_wolves() { ["wolf", "wolves"] } else { ["guess", "guesses"] }
    }

    pub fn a(self, pack: &Snapshot) -> Option<f32> {
        (self.has_wolves() && pack.epoch > 0).then_some(pack.a)
    }

    pub fn status(self, pack: &Snapshot) -> String {
        let stage = ["stage one", "stage two"][pack.stage as usize];
        match pack.epoch {
            0 if self.options.encircles() => "random start".into(),
            epoch if self.options.encircles() => format!("epoch {epoch}"),
            0 if pack.size == 1 => stage.into(),
            0 => format!("{stage} · random start"),
            epoch => format!("{stage} · epoch {epoch} of {}", pack.epochs),
        }
    }

    pub fn leading_wolf(self, pack: &Snapshot, rank: usize) -> Wolf {
        let wolf = self.wolf(&pack.leaders[rank]);
        Wolf { name: self.leader(rank).into(), sources: Vec::new(), changed: Vec::new(), ..wolf }
    }

    pub fn wolf(self, wolf: &ScoredWolf) -> Wolf {
        let ScoredWolf { member, evaluation, fitness, candidate, changed } = wolf;
        let moves = candidate.decisions.iter().zip(&candidate.moves);
        let sources = moves.filter_map(|(decision, step)| match *step {
            Move::Discrete { leader, .. } => Some((decision.at, leader)),
            Move::Published { .. } | Move::Ring { .. } => None,
        });
        let has_numbers = self.depth == Depth::Full && candidate.decisions.len() <= MAX_NUMBERS;
        let decisions = candidate.decisions.iter().filter(|_| has_numbers);
        let numbers = decisions.filter_map(|decision| Some((decision.at, decision.number?)));
        let marks = self.marks(wolf);
        Wolf {
            evaluation: *evaluation,
            name: format!("{} {}", self.members()[0], member + 1),
            fitness: Some(rounded(*fitness)),
            account: self.account(wolf, &marks),
            numbers: numbers.collect(),
            lamps: candidate.lamps.clone(),
            changed: changed.clone(),
            proposed: Vec::new(),
            marks,
            sources: sources.collect(),
        }
    }

    /// One mark for each fault that the solver counted, so that the marks add up to the fitness.
    fn marks(self, ScoredWolf { candidate, .. }: &ScoredWolf) -> Vec<(Pos, FaultMark)> {
        let is_lamp = |cell: &Pos| candidate.lamps.contains(cell) || self.fixed.contains(cell);
        let lamps_beside = |clue| self.board.neighbours(clue).filter(is_lamp).count();
        let mark = |pos, fault| match (fault, self.board.get(pos)) {
            (Fault::Weighted(kind), _) => WEIGHTED[kind].0,
            (Fault::Open, _) => FaultMark::Open,
            (Fault::Unplaced, Some(Cell::Clue(wanted)))
                if lamps_beside(pos) == usize::from(wanted) =>
            {
                FaultMark::Blocking
            }
            (Fault::Unplaced, Some(Cell::Clue(_))) => FaultMark::Unmet,
            (Fault::Unplaced, _) => FaultMark::Stuck,
        };
        candidate.faults.iter().map(|&(pos, fault)| (pos, mark(pos, fault))).collect()
    }

    /// Lamps on their way to stage two. They have no fitness, so what is marked is what the rule
    /// checker finds, apart from the dark cells that stage two has yet to light.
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

    /// How the marks add up to the fitness.
    fn account(self, wolf: &ScoredWolf, marks: &[(Pos, FaultMark)]) -> String {
        let fitness = rounded(wolf.fitness);
        let faults = &wolf.candidate.faults;
        let number = faults.len();
        let share = format!("Fitness {fitness} = {number}/({number}+1): every clue is met");
        match faults.first().map(|&(_, fault)| fault) {
            None => "Fitness 0: every rule is kept here.".into(),
            Some(Fault::Weighted(_)) => {
                let term = |kind: usize| {
                    let times = faults.iter().filter(|it| it.1 == Fault::Weighted(kind)).count();
                    let things = count(times, WEIGHTED[kind].1);
                    (times > 0).then(|| format!("{things} × {}", self.options.weights[kind]))
                };
                let terms: Vec<String> = (0..WEIGHTED.len()).filter_map(term).collect();
                format!("Fitness {fitness} = {}.", terms.join(" + "))
            }
            Some(Fault::Open) => {
                format!("{share}, with {} left to stage two.", count(number, "cell"))
            }
            Some(Fault::Unplaced) if wolf.fitness < 1.0 => {
                format!("{share}, but {} of stage two failed.", count(number, "choice"))
            }
            Some(Fault::Unplaced) => format!("Fitness {fitness} = {}", self.failures(marks)),
        }
    }

    /// Counts the choices that failed, and gives the reason for those that do not look wrong.
    fn failures(self, marks: &[(Pos, FaultMark)]) -> String {
        let times = |kind| marks.iter().filter(|(_, mark)| *mark == kind).count();
        let kinds = [
            (FaultMark::Unmet, "unmet clue"),
            (FaultMark::Stuck, "stuck cell"),
            (FaultMark::Blocking, "blocking clue"),
        ];
        let present = kinds.iter().filter(|&&(kind, _)| times(kind) > 0);
        let terms: Vec<String> = present.map(|&(kind, thing)| count(times(kind), thing)).collect();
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

/// To two decimals, and never up to 1, which would mean that a clue is not met.
pub fn rounded(fitness: f64) -> f64 {
    let rounded = (fitness * 100.0).round() / 100.0;
    if fitness < 1.0 { rounded.min(0.99) } else { rounded }
}
