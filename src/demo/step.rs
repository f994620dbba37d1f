//! One wolf's move, told slowly.

use super::log::{FirstMove, ScoredWolf};
use super::scene::{Phase, READ, Scene, Wolf};
use super::wolf::{Describe, rounded};
use crate::puzzle::Pos;
use crate::solver::Stage;
use crate::solver::trace::{Decision, Move};
use crate::solver::wolves::mean;
use crate::text::count;

pub struct SlowStep<'a> {
    describe: Describe<'a>,
    step: &'a FirstMove,
    wolf: &'a ScoredWolf,
    /// What a coordinate decides.
    thing: &'static str,
}

impl<'a> SlowStep<'a> {
    /// `None` if the solver does not tell its moves.
    pub fn new(describe: Describe<'a>, step: &'a FirstMove) -> Option<Self> {
        let wolf = &*step.after.wolves[0];
        let thing = if step.after.stage == Stage::One { "number" } else { "cell" };
        (wolf.candidate.moves.len() == wolf.candidate.decisions.len()).then_some(Self {
            describe,
            step,
            wolf,
            thing,
        })
    }

    /// The scenes beside the pack as it was, and the one beside the pack as it is afterwards.
    pub fn scenes(&self) -> (Vec<Scene>, Scene) {
        let a = self.describe.a(&self.step.after).unwrap_or_default();
        let (thing, was) = (self.thing, &self.step.before.wolves[0]);
        let say = format!(
            "It decides one {thing} at a time, each with a random A between −a and +a. Now a = \
             {a:.2}."
        );
        let mut scenes = vec![Scene {
            wolf: Some(Wolf { sources: Vec::new(), ..self.describe.wolf(was) }),
            note: self.describe.fitness(was, self.step.before.stage),
            ..Scene::new(Phase::Hunt, "Wolf 1 is about to move", say)
        }];
        if let Move::Published { .. } = self.wolf.candidate.moves[0] {
            scenes.extend(self.formula());
        } else {
            let taken = self.example(|it| matches!(it, Move::Discrete { leader: Some(_), .. }));
            let fresh = self.example(|it| matches!(it, Move::Discrete { leader: None, .. }));
            let examples: Vec<usize> = taken.into_iter().chain(fresh).collect();
            scenes.extend((0..examples.len()).filter_map(|last| self.discrete(&examples[..=last])));
            scenes.push(self.totals());
            scenes.push(if self.describe.0.repair { self.repair() } else { self.check() });
        }
        (scenes, self.rank())
    }

    fn decisions(&self) -> &[Decision] {
        &self.wolf.candidate.decisions
    }

    /// The clearest coordinate with such a move: it has lamps, keeps them, and had others before.
    fn example(&self, is_wanted: impl Fn(&Move) -> bool) -> Option<usize> {
        let before = &self.step.before.wolves[0].candidate.decisions;
        let indices = (0..self.decisions().len()).rev();
        indices.filter(|&index| is_wanted(&self.wolf.candidate.moves[index])).max_by_key(|&index| {
            let Decision { proposed, held, .. } = &self.decisions()[index];
            (!proposed.is_empty(), held.as_ref() == Some(proposed), before[index].held != *held)
        })
    }

    /// The wolf with only these coordinates decided, before any repair.
    fn proposal(&self, indices: impl Iterator<Item = usize> + Clone) -> Wolf {
        let Wolf { name, sources, .. } = self.describe.wolf(self.wolf);
        let lamps = indices.clone().flat_map(|index| self.decisions()[index].proposed.clone());
        let sources = indices.filter_map(|index| sources.get(index).copied()).collect();
        Wolf { name, lamps: lamps.collect(), sources, ..Wolf::default() }
    }

    /// The scene of the last of the coordinates that are `decided`.
    fn discrete(&self, decided: &[usize]) -> Option<Scene> {
        let (index, thing) = (*decided.last()?, self.thing);
        let Move::Discrete { leader, abs_a } = self.wolf.candidate.moves[index] else {
            return None;
        };
        let leader = leader.map(|rank| rank.min(self.step.before.leaders.len() - 1));
        // Cut and not rounded, so that 0.999 does not read as 1.00.
        let drawn =
            format!("For the ringed {thing}, |A| is {:.2}.", (abs_a * 100.0).floor() / 100.0);
        let (title, say) = match leader.map(|rank| self.describe.leader(rank)) {
            Some(name) => (
                format!("It follows {name}"),
                format!("{drawn} Below 1, a wolf copies one of the three leaders: here {name}."),
            ),
            None => (
                "It explores".into(),
                format!("{drawn} From 1 up, a wolf ignores the leaders and draws afresh."),
            ),
        };
        Some(Scene {
            rings: vec![self.decisions()[index].at],
            follows: leader.into_iter().collect(),
            wolf: Some(self.proposal(decided.iter().copied())),
            ..Scene::new(Phase::Hunt, title, say)
        })
    }

    fn totals(&self) -> Scene {
        let wolf = self.proposal(0..self.decisions().len());
        let [alpha, beta, delta, fresh] = [Some(0), Some(1), Some(2), None]
            .map(|source| wolf.sources.iter().filter(|it| it.1 == source).count());
        let say = format!(
            "It takes {alpha} from alpha, {beta} from beta and {delta} from delta, and draws \
             {fresh} afresh. The colours say which."
        );
        let title = format!("And so for every {}", self.thing);
        Scene { wolf: Some(wolf), ..Scene::new(Phase::Hunt, title, say) }
    }

    fn repair(&self) -> Scene {
        let is_changed = |it: &&Decision| it.held.as_ref().is_some_and(|held| *held != it.proposed);
        let rings: Vec<Pos> = self.decisions().iter().filter(is_changed).map(|it| it.at).collect();
        let say = match rings.len() {
            0 => "It tries other lamps wherever a choice breaks a rule. This time it changes nothing.".into(),
            changed => format!(
                "Where a choice breaks a rule, it tries the next. That changes {}, ringed.",
                count(changed, self.thing)
            ),
        };
        Scene { rings, ..self.scored(Scene::new(Phase::Hunt, "The repair", say)) }
    }

    fn check(&self) -> Scene {
        let say =
            "The choices are made one by one. Any that breaks a rule is dropped, with its lamps.";
        self.scored(Scene::new(Phase::Hunt, "The check", say))
    }

    /// The published step, with the numbers of one coordinate.
    fn formula(&self) -> Option<Scene> {
        let index = self.example(|_| true)?;
        let Move::Published { from, pulls, to } = self.wolf.candidate.moves[index] else {
            return None;
        };
        let lines = ["α", "β", "δ"].iter().zip(pulls).map(|(name, pull)| {
            let (leader, big_a, big_c, target) = (pull.leader, pull.big_a, pull.big_c, pull.target);
            format!("{name}:  {leader} − ({big_a:.2})·|{big_c:.2}·{leader} − {from}| = {target:.2}")
        });
        let say = format!(
            "Its choice for the ringed {} is x = {from}. Each leader L pulls it to L−A·|C·L−x|. \
             The mean, {:.2}, stands for choice {to}.",
            self.thing,
            mean(pulls)
        );
        Some(Scene {
            rings: vec![self.decisions()[index].at],
            follows: (0..self.step.before.leaders.len()).collect(),
            wolf: Some(self.proposal(index..index + 1)),
            note: lines.collect::<Vec<_>>().join("\n"),
            seconds: 3.0 * READ,
            ..Scene::new(Phase::Hunt, "Three leaders pull", say)
        })
    }

    fn rank(&self) -> Scene {
        let FirstMove { before, after, rank } = self.step;
        let (was, now) = (rounded(before.wolves[0].fitness), rounded(self.wolf.fitness));
        let last = after.leaders.len() - 1;
        let (title, reason) = match *rank {
            Some(rank) => (
                format!("It is the new {}", self.describe.leader(rank)),
                "That is among the best three so far, so the others will follow it.".into(),
            ),
            None if self.wolf.fitness <= after.leaders[last].fitness => {
                ("It does not lead".into(), "It stands just where a leader already does.".into())
            }
            None => (
                "It does not lead".into(),
                format!(
                    "That is worse than {}'s {}, so the leaders stay.",
                    self.describe.leader(last),
                    rounded(after.leaders[last].fitness)
                ),
            ),
        };
        let say = format!("Its fitness was {was}, and is now {now}. {reason}");
        self.scored(Scene::new(Phase::Hunt, title, say))
    }

    fn scored(&self, scene: Scene) -> Scene {
        let note = self.describe.fitness(self.wolf, self.step.after.stage);
        Scene { wolf: Some(self.describe.wolf(self.wolf)), note, ..scene }
    }
}
