//! One wolf's move, told slowly.

use lightup_core::text::count;
use lightup_core::trace::{Decision, Fault, Move, radius};
use lightup_core::{Pos, Solver, Stage};

use super::log::{ScoredWolf, WolfMove};
use super::scene::{Phase, Pulls, READ, Scene, Wolf};
use super::wolf::{Describe, rounded};

pub struct SlowStep<'a> {
    describe: Describe<'a>,
    step: &'a WolfMove,
    wolf: &'a ScoredWolf,
    /// What a coordinate decides.
    thing: &'static str,
}

impl<'a> SlowStep<'a> {
    pub fn new(describe: Describe<'a>, step: &'a WolfMove) -> Self {
        let thing = if step.after.stage == Stage::One { "clue" } else { "cell" };
        Self { describe, step, wolf: &step.wolf, thing }
    }

    /// The scenes beside the pack as it was. There are none if the solver does not tell its moves.
    pub fn moving(&self) -> Vec<Scene> {
        match self.wolf.candidate.moves.first() {
            Some(&Move::Ring { leader, abs_a }) => self.encircling(leader, abs_a),
            Some(Move::Published { .. }) => self.formula().into_iter().collect(),
            Some(Move::Discrete { .. }) => {
                let taken =
                    self.example(|made| matches!(made, Move::Discrete { leader: Some(_), .. }));
                let fresh =
                    self.example(|made| matches!(made, Move::Discrete { leader: None, .. }));
                let examples: Vec<usize> = taken.into_iter().chain(fresh).collect();
                let examples =
                    (0..examples.len()).filter_map(|last| self.discrete(&examples[..=last]));
                examples.chain([self.totals(), self.repair()]).collect()
            }
            None => Vec::new(),
        }
    }

    fn name(&self) -> String {
        format!(
            "{} {}",
            if self.describe.has_wolves() { "Wolf" } else { "Guess" },
            self.wolf.member + 1
        )
    }

    fn decisions(&self) -> &[Decision] {
        &self.wolf.candidate.decisions
    }

    fn encircling(&self, rank: usize, abs_a: f32) -> Vec<Scene> {
        let name = self.describe.leader(rank);
        let leader = &self.step.before.leaders[rank];
        let on_leader = |title, say| Scene {
            follows: vec![rank],
            wolf: Some(self.describe.leading_wolf(&self.step.before, rank)),
            note: self.describe.fitness(leader),
            ..Scene::new(Phase::Hunt, title, say)
        };
        let copies = format!(
            "It picks one of the three leaders at random, here {name}, and copies all its choices."
        );
        let ring = format!(
            "Now a = {:.2}, so |A| is a random number up to that: here {abs_a:.2}. Within 1 + 2|A| = {:.1} cells of each \
             choice that failed, marked with a pink dot, the wolf draws its choices afresh.",
            self.step.after.a,
            radius(abs_a)
        );
        let circles = Some((
            leader.candidate.faults.iter().map(|&(place, _)| place).collect(),
            radius(abs_a),
        ));
        let repair = "The choices become lamps in turn, the leader's failures (pink dots) first. One that breaks a \
                      rule gives way to another, so a change can spread beyond the ring.";
        let repair = if self.describe.options.repair {
            self.scored(Scene::new(Phase::Hunt, "The repair", repair))
        } else {
            self.repair()
        };
        vec![
            on_leader(format!("{} copies {name}", self.name()), copies),
            Scene {
                circles: circles.clone(),
                ..on_leader("A ring around each failure".into(), ring)
            },
            Scene { circles, ..repair },
        ]
    }

    /// The clearest coordinate with such a move: it has lamps, and keeps them.
    fn example(&self, is_wanted: impl Fn(&Move) -> bool) -> Option<usize> {
        let moves = &self.wolf.candidate.moves;
        (0..moves.len()).rev().filter(|&index| is_wanted(&moves[index])).max_by_key(|&index| {
            let Decision { proposed, held, .. } = &self.decisions()[index];
            let spread = match moves[index] {
                Move::Published { from, pulls, .. } => {
                    pulls.iter().filter(|pull| pull.leader != from && pull.leader > 0.0).count()
                }
                _ => 0,
            };
            (spread, !proposed.is_empty(), held.as_ref() == Some(proposed))
        })
    }

    /// The wolf with only these coordinates decided, before any repair.
    fn proposal(&self, indices: impl Iterator<Item = usize> + Clone) -> Wolf {
        let Wolf { name, sources, evaluation, .. } = self.describe.wolf(self.wolf);
        let lamps = indices.clone().flat_map(|index| self.decisions()[index].proposed.clone());
        let sources = indices.filter_map(|index| sources.get(index).copied()).collect();
        Wolf { name, evaluation, proposed: lamps.collect(), sources, ..Wolf::default() }
    }

    /// The scene of the last of the coordinates that are `decided`.
    fn discrete(&self, decided: &[usize]) -> Option<Scene> {
        let index = *decided.last()?;
        let Move::Discrete { leader, abs_a } = self.wolf.candidate.moves[index] else {
            return None;
        };
        let leader = leader.map(|rank| rank.min(self.step.before.leaders.len() - 1));
        // Cut and not rounded, so that 0.999 does not read as 1.00.
        let drawn = format!(
            "Now a = {:.2}, so |A| is a random number up to that. For the ringed {} it is {:.2}.",
            self.step.after.a,
            self.thing,
            (abs_a * 100.0).floor() / 100.0
        );
        let (title, say) = match leader.map(|rank| self.describe.leader(rank)) {
            Some(name) => (
                format!("{} follows {name}", self.name()),
                format!("{drawn} Below 1, a wolf copies the choice of one leader: here {name}."),
            ),
            None => (
                format!("{} explores", self.name()),
                format!("{drawn} From 1 up, a wolf ignores the leaders and draws afresh."),
            ),
        };
        Some(Scene {
            rings: vec![self.decisions()[index].at],
            follows: leader.into_iter().collect(),
            wolf: Some(self.proposal(decided.iter().copied())),
            note: "A dashed lamp is only proposed so far.".into(),
            ..Scene::new(Phase::Hunt, title, say)
        })
    }

    fn totals(&self) -> Scene {
        let wolf = self.proposal(0..self.wolf.candidate.moves.len());
        let [alpha, beta, delta, fresh] = [Some(0), Some(1), Some(2), None]
            .map(|wanted| wolf.sources.iter().filter(|(_, source)| *source == wanted).count());
        let say = format!(
            "It takes {alpha} choices from alpha, {beta} from beta and {delta} from delta, and draws \
             {fresh} afresh. The leaders' colours say which, and purple is afresh."
        );
        let title = format!("And so for every {}", self.thing);
        let note = "These lamps are only proposed, and some may break a rule.".into();
        Scene { wolf: Some(wolf), note, ..Scene::new(Phase::Hunt, title, say) }
    }

    fn repair(&self) -> Scene {
        if !self.describe.options.repair {
            let say = "The choices become lamps one by one. Any that breaks a rule is dropped, and counts as \
                       failed even if the board is right without it.";
            return self.scored(Scene::new(Phase::Hunt, "The check", say));
        }
        let is_changed = |decision: &&Decision| {
            decision.held.as_ref().is_some_and(|held| *held != decision.proposed)
        };
        let rings: Vec<Pos> =
            self.decisions().iter().filter(is_changed).map(|decision| decision.at).collect();
        let say = format!(
            "The choices become lamps one by one. One that would break a rule gives way to another. That has changed {}, ringed.",
            count(rings.len(), self.thing)
        );
        Scene { rings, ..self.scored(Scene::new(Phase::Hunt, "The repair", say)) }
    }

    /// The published step, with the numbers of one coordinate.
    fn formula(&self) -> Option<Scene> {
        let index = self.example(|_| true)?;
        let Move::Published { from, pulls, mean, to } = self.wolf.candidate.moves[index] else {
            return None;
        };
        let numbers =
            if self.step.after.stage == Stage::One { "numbers that fit" } else { "0 and 1" };
        let say = format!(
            "{} has x = {from} for the ringed {}, and each leader's L pulls that. The mean, {mean:.2}, is made \
             positive and rounded. So many steps round the list of {numbers}, from its start, give the new x: {to}.",
            self.name(),
            self.thing,
        );
        let before = self.step.before.wolves.get(self.wolf.member);
        Some(Scene {
            rings: vec![self.decisions()[index].at],
            follows: (0..self.step.before.leaders.len()).collect(),
            wolf: Some(
                before.map_or_else(
                    || self.proposal(index..index + 1),
                    |wolf| self.describe.wolf(wolf),
                ),
            ),
            pulls: Some(Pulls { from, a: self.step.after.a, each: pulls.into(), mean }),
            seconds: 5.0 * READ,
            ..Scene::new(Phase::Hunt, "Three leaders pull", say)
        })
    }

    /// The last scene, beside the pack as it is afterwards.
    pub fn ranked(&self) -> Scene {
        let WolfMove { after, rank, .. } = self.step;
        let name = self.name();
        let (title, reason) = match (self.wolf.candidate.faults.first(), *rank) {
            (None, _) => (format!("{name} wins"), "Nothing is wrong any more.".into()),
            // Whether it leads is decided afterwards, by how far stage two gets.
            (Some((_, Fault::Open)), _) => {
                (format!("{name} meets every clue"), "So stage two takes over from it.".into())
            }
            _ if !self.describe.has_wolves() => {
                let reason = format!("The pack's best is {}.", rounded(after.best_fitness()));
                (format!("{name} is scored"), reason)
            }
            (_, Some(rank)) => {
                let detail = if self.describe.options.solver == Solver::Thesis {
                    ", who pull from the next epoch on"
                } else if after.ages.iter().any(|&age| age > 0.0) {
                    ", with their age counted"
                } else {
                    ""
                };
                let reason = format!(
                    "That earns it a place among the leaders{detail}. A newcomer wins a tie."
                );
                (format!("{name} is the new {}", self.describe.leader(rank)), reason)
            }
            (_, None) => {
                let last = after.leaders.len() - 1;
                let reason = if self.wolf.fitness <= after.leaders[last].fitness {
                    "It stands just where a leader already does."
                } else {
                    "That is worse than the leaders, so they stay."
                };
                (format!("{name} does not lead"), reason.into())
            }
        };
        let say =
            format!("After its move, its fitness is {}. {reason}", rounded(self.wolf.fitness));
        self.scored(Scene::new(Phase::Hunt, title, say))
    }

    fn scored(&self, scene: Scene) -> Scene {
        Scene {
            wolf: Some(self.describe.wolf(self.wolf)),
            note: self.describe.fitness(self.wolf),
            ..scene
        }
    }
}
