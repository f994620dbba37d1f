//! A scored wolf as it is drawn, and its fitness in words.

use lightup_core::text::count;
use lightup_core::trace::{Decision, Fault, Move};
use lightup_core::{Board, Pos, SolveOptions, Solver, Violation};

use super::Depth;
use super::log::{ScoredWolf, Snapshot};
use super::scene::{FaultMark, Pack, Wolf};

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

    pub fn pack(self, pack: &Snapshot) -> Pack {
        Pack {
            stage: pack.stage as usize,
            epoch: pack.epoch,
            epochs: pack.epochs,
            status: self.status(pack),
            a: self.a(pack).filter(|_| self.depth == Depth::Full),
            size: pack.size,
            leaders: (0..pack.leaders.len()).map(|rank| self.leading_wolf(pack, rank)).collect(),
            wolves: pack.wolves.iter().map(|wolf| self.wolf(wolf)).collect(),
        }
    }

    fn status(self, pack: &Snapshot) -> String {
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
        Wolf { name: self.leader(rank).into(), age: pack.ages[rank], sources: Vec::new(), ..wolf }
    }

    pub fn wolf(self, wolf: &ScoredWolf) -> Wolf {
        let ScoredWolf { member, evaluation, fitness, candidate } = wolf;
        let moves = candidate.decisions.iter().zip(&candidate.moves);
        let sources = moves.filter_map(|(decision, step)| match *step {
            Move::Discrete { leader, .. } => Some((decision.at, leader)),
            Move::Published { .. } | Move::Ring { .. } => None,
        });
        let has_numbers = self.depth == Depth::Full && candidate.decisions.len() <= MAX_NUMBERS;
        let decisions = candidate.decisions.iter().filter(|_| has_numbers);
        let numbers = decisions.filter_map(|decision| {
            Some((decision.at, decision.number?, sides(decision.at, &decision.proposed)))
        });
        Wolf {
            evaluation: *evaluation,
            name: format!("{} {}", self.members()[0], member + 1),
            fitness: Some(rounded(*fitness)),
            numbers: numbers.collect(),
            lamps: candidate.lamps.clone(),
            marks: self.marks(wolf),
            sources: sources.collect(),
            ..Wolf::default()
        }
    }

    /// A choice can fail at a clue that looks right, so what is marked is what the rule checker
    /// finds. Only `thesis` counts those very things.
    fn marks(self, ScoredWolf { candidate, fitness, .. }: &ScoredWolf) -> Vec<(Pos, FaultMark)> {
        let counted = candidate.faults.iter().filter_map(|&(pos, fault)| match fault {
            Fault::Weighted(kind) => Some((pos, WEIGHTED[kind].0)),
            Fault::Open => Some((pos, FaultMark::Open)),
            Fault::Unplaced => None,
        });
        let counted: Vec<_> = counted.collect();
        if self.options.solver == Solver::Thesis || !counted.is_empty() {
            return counted;
        }
        let is_cell = |decision: &Decision| self.region.binary_search(&decision.at).is_ok();
        let has_cells = *fitness < 1.0 || candidate.decisions.iter().any(is_cell);
        let mut marks = self.violations(&candidate.lamps);
        marks.retain(|&(_, mark)| has_cells || mark != FaultMark::Dark);
        marks
    }

    /// Lamps on their way to stage two, which has yet to light the dark cells.
    pub fn candidate(self, lamps: Vec<Pos>) -> Wolf {
        let mut marks = self.violations(&lamps);
        marks.retain(|&(_, mark)| mark != FaultMark::Dark);
        Wolf { lamps, marks, ..Wolf::default() }
    }

    /// What the rule checker finds in the region.
    fn violations(self, lamps: &[Pos]) -> Vec<(Pos, FaultMark)> {
        let is_in_region = |pos: Pos| self.region.binary_search(&pos).is_ok();
        let violations = self.board.violations(&[self.fixed, lamps].concat());
        let mark = |violation| match violation {
            Violation::WrongClue(pos) if self.board.neighbours(pos).any(is_in_region) => {
                Some((pos, FaultMark::Unmet))
            }
            Violation::Clash(pos) if is_in_region(pos) => Some((pos, FaultMark::Clash)),
            Violation::Unlit(pos) if is_in_region(pos) => Some((pos, FaultMark::Dark)),
            _ => None,
        };
        violations.into_iter().filter_map(mark).collect()
    }

    /// Accounts for a fitness.
    pub fn fitness(self, wolf: &ScoredWolf) -> String {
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
            Some(_) if wolf.fitness < 1.0 => {
                format!("{share}, but {} of stage two failed.", count(number, "choice"))
            }
            Some(_) => format!(
                "Fitness {fitness}: {} failed.{}",
                count(number, "choice"),
                self.flaws(wolf)
            ),
        }
    }

    fn flaws(self, wolf: &ScoredWolf) -> String {
        let marks = self.marks(wolf);
        let flaw = |(wanted, name): (FaultMark, &str)| {
            let times = marks.iter().filter(|(_, mark)| *mark == wanted).count();
            (times > 0).then(|| count(times, name))
        };
        let flaws = [(FaultMark::Unmet, "unmet clue"), (FaultMark::Dark, "dark cell")].map(flaw);
        let flaws: Vec<String> = flaws.into_iter().flatten().collect();
        if flaws.is_empty() { String::new() } else { format!(" Marked: {}.", flaws.join(" and ")) }
    }
}

/// Where a choice puts its lamps, such as `right and below`.
pub fn sides(clue: Pos, lamps: &[Pos]) -> String {
    let sides: Vec<&str> = lamps.iter().map(|&lamp| side(clue, lamp)).collect();
    if sides.is_empty() { "no lamp".into() } else { sides.join(" and ") }
}

fn side(clue: Pos, lamp: Pos) -> &'static str {
    match () {
        () if lamp.row < clue.row => "above",
        () if lamp.row > clue.row => "below",
        () if lamp.col < clue.col => "left",
        () if lamp.col > clue.col => "right",
        () => "a lamp",
    }
}

/// To two decimals, and never up to 1, which would mean that a clue is not met.
pub fn rounded(fitness: f64) -> f64 {
    let rounded = (fitness * 100.0).round() / 100.0;
    if fitness < 1.0 { rounded.min(0.99) } else { rounded }
}
