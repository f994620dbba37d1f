//! A scored wolf as it is drawn, and its fitness in words.

use lightup_core::SolveOptions;
use lightup_core::text::count;
use lightup_core::trace::{Fault, Move};

use super::log::{ScoredWolf, Snapshot};
use super::scene::{FaultMark, Pack, Rejected, Wolf};

/// The faults of `thesis`, in the order of its weights.
const WEIGHTED: [(FaultMark, &str); 6] = [
    (FaultMark::Clash, "clashing lamp"),
    (FaultMark::Unmet, "wrong clue"),
    (FaultMark::Dark, "dark cell"),
    (FaultMark::Trap, "unmet edge clue"),
    (FaultMark::Trap, "dark walled-in cell"),
    (FaultMark::Trap, "trapped cell"),
];

/// Describes the members of one solver's populations.
#[derive(Clone, Copy)]
pub struct Describe<'a>(pub &'a SolveOptions);

impl Describe<'_> {
    pub fn has_wolves(self) -> bool {
        self.0.solver.has_wolves()
    }

    pub fn leader(self, rank: usize) -> &'static str {
        if self.has_wolves() { ["alpha", "beta", "delta"][rank] } else { "best" }
    }

    /// The word for one member and for several.
    pub fn members(self) -> [&'static str; 2] {
        if self.has_wolves() { ["wolf", "wolves"] } else { ["guess", "guesses"] }
    }

    pub fn a(self, pack: &Snapshot) -> Option<f32> {
        self.has_wolves().then_some(pack.a)
    }

    pub fn pack(self, pack: &Snapshot) -> Pack {
        Pack {
            stage: pack.stage as usize,
            epoch: pack.epoch,
            epochs: pack.epochs,
            status: self.status(pack),
            a: self.a(pack),
            size: pack.size,
            region: pack.region,
            settled: pack.settled,
            leaders: (0..pack.leaders.len()).map(|rank| self.leading_wolf(pack, rank)).collect(),
            wolves: pack.wolves.iter().map(|wolf| self.wolf(wolf)).collect(),
        }
    }

    fn status(self, pack: &Snapshot) -> String {
        let stage = ["stage one", "stage two"][pack.stage as usize];
        match pack.epoch {
            0 if self.0.encircles() => "random start".into(),
            epoch if self.0.encircles() => format!("epoch {epoch}"),
            0 => format!("{stage} · random start"),
            epoch => format!("{stage} · epoch {epoch} of {}", pack.epochs),
        }
    }

    pub fn leading_wolf(self, pack: &Snapshot, rank: usize) -> Wolf {
        let wolf = self.wolf(&pack.leaders[rank]);
        Wolf { name: self.leader(rank).into(), age: pack.ages[rank], sources: Vec::new(), ..wolf }
    }

    pub fn wolf(self, ScoredWolf { member, evaluation, fitness, candidate }: &ScoredWolf) -> Wolf {
        let mark = |fault| match fault {
            Fault::Unplaced => FaultMark::Unmet,
            Fault::Open => FaultMark::Open,
            Fault::Weighted(kind) => WEIGHTED[kind].0,
        };
        let moves = candidate.decisions.iter().zip(&candidate.moves);
        let sources = moves.filter_map(|(decision, step)| match *step {
            Move::Discrete { leader, .. } => Some((decision.at, leader)),
            Move::Published { .. } | Move::Ring { .. } => None,
        });
        let decisions = candidate.decisions.iter();
        let failed = decisions.clone().filter(|decision| decision.held.is_none());
        let rejected = failed.map(|failed| Rejected {
            at: failed.at,
            lamps: failed.proposed.clone(),
            conflict: failed.conflict,
        });
        Wolf {
            evaluation: *evaluation,
            age: 0.0,
            numbers: decisions
                .filter_map(|decision| Some((decision.at, decision.number?)))
                .collect(),
            rejected: rejected.collect(),
            name: format!("{} {}", self.members()[0], member + 1),
            fitness: Some(rounded(*fitness)),
            lamps: candidate.lamps.clone(),
            marks: candidate.faults.iter().map(|&(pos, fault)| (pos, mark(fault))).collect(),
            sources: sources.collect(),
        }
    }

    /// Accounts for a fitness by the faults that are marked on the board.
    pub fn fitness(self, wolf: &ScoredWolf) -> String {
        let (fitness, faults) = (rounded(wolf.fitness), &wolf.candidate.faults);
        let marked = faults.len();
        let cells = count(marked, "cell");
        let share = format!("Fitness {fitness} = {marked}/({marked}+1): every clue is met");
        match faults.first().map(|&(_, fault)| fault) {
            None => "Fitness 0: every rule is kept here.".into(),
            Some(Fault::Weighted(_)) => {
                let term = |kind: usize| {
                    let times = faults.iter().filter(|it| it.1 == Fault::Weighted(kind)).count();
                    let (things, weight) = (count(times, WEIGHTED[kind].1), self.0.weights[kind]);
                    (times > 0).then(|| format!("{things} × {weight}"))
                };
                let terms: Vec<String> = (0..WEIGHTED.len()).filter_map(term).collect();
                format!("Fitness {fitness} = {}, all marked red.", terms.join(" + "))
            }
            Some(Fault::Open) => format!("{share}, with {cells} (blue dots) left to stage two."),
            Some(_) if wolf.fitness < 1.0 => {
                format!("{share}, but stage two failed at {cells}, marked red.")
            }
            Some(_) => format!(
                "Fitness {fitness}: at {}, framed in red, no choice held. A dashed lamp was tried and taken \
                 back. If that try failed farther away, a red line leads there.",
                count(marked, "place")
            ),
        }
    }
}

/// To two decimals, and never up to 1, which would mean that a clue is not met.
pub fn rounded(fitness: f64) -> f64 {
    let rounded = (fitness * 100.0).round() / 100.0;
    if fitness < 1.0 { rounded.min(0.99) } else { rounded }
}
