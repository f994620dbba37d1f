//! The hunt's part of the story: which epochs are shown, and what is said of each.

use std::collections::BTreeSet;

use super::log::{Epoch, FirstMove, Log, Snapshot};
use super::scene::{Pack, Phase, READ, Scene};
use super::step::SlowStep;
use super::wolf::{Describe, rounded};
use crate::solver::{Solver, Stage, Step};
use crate::text::count;

const MAX_EPOCHS: usize = 24;
/// Random starts that no move followed are shown only to fill the hunt up to this many epochs.
const MIN_EPOCHS: usize = 4;
/// The epochs with no news share this many seconds.
const QUICK_SECONDS: f32 = 16.0;

pub struct HuntScenes<'a> {
    log: &'a Log,
    describe: Describe<'a>,
    pub scenes: Vec<Scene>,
    pub packs: Vec<Pack>,
    /// How many of the log's epochs have a scene.
    pub shown: usize,
    previous: Option<&'a Snapshot>,
    has_named_leaders: bool,
    has_shown_step: bool,
}

impl<'a> HuntScenes<'a> {
    pub fn new(log: &'a Log, describe: Describe<'a>) -> Self {
        let mut hunt = Self {
            log,
            describe,
            scenes: Vec::new(),
            packs: Vec::new(),
            shown: 0,
            previous: None,
            has_named_leaders: false,
            has_shown_step: false,
        };
        let epochs = select(log.epochs.iter().collect());
        let quick = (QUICK_SECONDS / epochs.len() as f32).min(READ);
        for Epoch { pack, first_move } in epochs {
            if let Some(step) = first_move {
                let is_new = hunt.previous.is_none_or(|it| it.population != pack.population);
                if is_new && pack.epoch == 1 {
                    hunt.add_epoch(&step.before, quick);
                }
                hunt.add_step(step);
            }
            hunt.add_epoch(pack, quick);
        }
        hunt
    }

    fn add(&mut self, pack: &Snapshot, scenes: impl IntoIterator<Item = Scene>) {
        let (index, evaluations) = (Some(self.packs.len()), pack.evaluations);
        self.packs.push(self.describe.pack(pack));
        self.scenes.extend(scenes.into_iter().map(|it| Scene { pack: index, evaluations, ..it }));
    }

    fn add_step(&mut self, step: &FirstMove) {
        let Some(slow) = SlowStep::new(self.describe, step) else { return };
        let (start, (moving, ranked)) = (self.scenes.len(), slow.scenes());
        self.add(&Snapshot { epoch: step.after.epoch, ..step.before.clone() }, moving);
        self.add(&step.after, [ranked]);
        let detail = std::mem::replace(&mut self.has_shown_step, true);
        self.scenes[start..]
            .iter_mut()
            .for_each(|scene| (scene.slow, scene.detail) = (true, detail));
    }

    fn add_epoch(&mut self, pack: &'a Snapshot, quick: f32) {
        let mut scenes = vec![self.news(pack).unwrap_or_else(|| {
            let title = format!("Epoch {}", pack.epoch);
            Scene { seconds: quick, ..Scene::new(Phase::Hunt, title, self.movement(pack)) }
        })];
        if pack.leaders.len() == 3 && self.describe.has_wolves() && !self.has_named_leaders {
            self.has_named_leaders = true;
            let say = "Fitness counts what is wrong, so lower is better. The three best guesses so \
                       far are alpha, beta and delta. The pack follows them.";
            scenes.push(Scene::new(Phase::Hunt, "Three leaders", say));
        }
        for scene in &mut scenes {
            scene.wolf = self.describe.pack(pack).leaders.into_iter().next();
            scene.note = self.describe.fitness(&pack.leaders[0], pack.stage);
        }
        self.add(pack, scenes);
        (self.previous, self.shown) = (Some(pack), self.shown + 1);
    }

    /// The caption of what has changed since the last epoch that was shown, if anything has.
    fn news(&self, pack: &Snapshot) -> Option<Scene> {
        let (leader, fitness) = (self.describe.leader(0), rounded(pack.leaders[0].fitness));
        let start = self.movement(pack);
        let (title, say) = match self.previous.filter(|it| it.region == pack.region) {
            None if self.log.total_regions == 1 => ("The hunt begins".into(), start),
            None => (
                format!("Region {} of {}", pack.region + 1, self.log.total_regions),
                format!("Each part of the board that stands alone gets its own hunt. {start}"),
            ),
            Some(last) if pack.restarts > last.restarts && pack.stage == last.stage => {
                let epochs = count(pack.epochs, "epoch");
                (
                    format!("Restart {}", pack.restarts),
                    format!("{epochs} brought no answer. {start}"),
                )
            }
            Some(last) if pack.stage == Stage::Two && pack.population != last.population => (
                "Stage two".into(),
                format!("The lamps at the numbers stay, and the dark cells are next. {start}"),
            ),
            Some(last) if pack.stage != last.stage => (
                "Back to stage one".into(),
                format!("Those lamps at the numbers left no way to light the rest. {start}"),
            ),
            Some(last) if pack.leaders[0].fitness < last.leaders[0].fitness => {
                let (was, member) = (rounded(last.leaders[0].fitness), pack.leaders[0].member + 1);
                let finder = self.describe.members()[0];
                let say = format!(
                    "The best fitness falls from {was} to {fitness}, with {finder} {member}."
                );
                (format!("A new {leader}"), format!("{say} {start}"))
            }
            Some(_) => return None,
        };
        Some(Scene::new(Phase::Hunt, title, say))
    }

    /// How the members came to where they are.
    fn movement(&self, pack: &Snapshot) -> String {
        let [one, many] = self.describe.members();
        let lamps = if pack.stage == Stage::One { "around the numbers" } else { "in the dark" };
        match self.describe.a(pack) {
            _ if pack.epoch == 0 && pack.wolves.len() == 1 => {
                format!("One random {one} is enough.")
            }
            None if pack.epoch == 0 => format!("It starts with {} random {many}.", pack.size),
            _ if pack.epoch == 0 => {
                format!(
                    "{} {many} start at random, each with a guess at the lamps {lamps}.",
                    pack.size
                )
            }
            Some(a)
                if self.describe.0.solver == Solver::Thesis
                    || self.describe.0.step == Step::Classic =>
            {
                format!("Now a = {a:.2}. The lower it is, the nearer a wolf lands to its leaders.")
            }
            Some(a) if a > 1.0 => {
                format!("Now a = {a:.2}. While it is above 1, the wolves also explore.")
            }
            Some(a) => format!("Now a = {a:.2}. From 1 down, the wolves only copy their leaders."),
            None => format!("{}.", self.describe.0.solver.info().about),
        }
    }
}

/// The epochs to show: the first of each kind and the last, those with a better alpha, and any.
fn select(epochs: Vec<&Epoch>) -> Vec<&Epoch> {
    let pack = |index: usize| &epochs[index].pack;
    let all = || 0..epochs.len();
    let firsts = [
        all().find(|&it| pack(it).epoch > 0),
        all().find(|&it| {
            pack(it).stage == Stage::Two && it > 0 && pack(it - 1).region == pack(it).region
        }),
        all().find(|&it| pack(it).restarts > 0),
        all().last(),
    ];
    let mut shown: BTreeSet<usize> = firsts.into_iter().flatten().collect();
    let moved = || all().skip(1).filter(|&it| pack(it).epoch > 0);
    let better =
        moved().filter(|&it| pack(it).leaders[0].fitness < pack(it - 1).leaders[0].fitness);
    let pools: [(Vec<usize>, usize); 3] = [
        (better.collect(), MAX_EPOCHS / 2),
        (moved().collect(), MAX_EPOCHS),
        (all().collect(), MIN_EPOCHS),
    ];
    for (mut pool, most) in pools {
        pool.retain(|index| !shown.contains(index));
        let wanted = most.saturating_sub(shown.len()).min(pool.len());
        shown.extend((0..wanted).map(|pick| pool[pick * pool.len() / wanted]));
    }
    shown.into_iter().map(|index| epochs[index]).collect()
}
