//! The hunt's part of the story: which epochs are shown, and what is said of each.

use std::collections::BTreeSet;

use lightup_core::text::count;
use lightup_core::trace::radius;
use lightup_core::{Solver, Stage, Step};

use super::introduction;
use super::log::{Epoch, Log, Snapshot, WolfMove};
use super::scene::{Instruments, Pack, Phase, READ, Scene};
use super::step::SlowStep;
use super::wolf::{Describe, rounded};

/// Random starts that no move followed are shown only to fill the hunt up to this many epochs.
const MIN_EPOCHS: usize = 4;
/// The epochs with no news share this many seconds.
const QUICK_SECONDS: f32 = 24.0;

pub struct HuntScenes<'a> {
    log: &'a Log,
    describe: Describe<'a>,
    pub scenes: Vec<Scene>,
    pub packs: Vec<Pack>,
    /// How many of the log's epochs have a scene.
    pub shown: usize,
    previous: Option<&'a Snapshot>,
    /// Those that the story has come to so far.
    pub instruments: Instruments,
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
            instruments: Instruments::None,
        };
        // Each epoch brings every wolf's move, which is much data on a large board.
        let cells: usize = log.regions.iter().map(Vec::len).sum();
        let epochs = select(log.epochs.iter().collect(), (4_000 / cells.max(1)).clamp(8, 24));
        let quick = (QUICK_SECONDS / epochs.len() as f32).min(READ);
        if let Some(first) = epochs.first() {
            hunt.introduce(&first.pack);
        }
        for Epoch { pack, moves } in &epochs {
            let is_new =
                hunt.previous.is_none_or(|previous| previous.population != pack.population);
            if let Some(first) =
                moves.first().filter(|first| is_new && pack.epoch == 1 && first.wolf.member == 0)
            {
                hunt.add_epoch(&Snapshot { epoch: 0, a: 2.0, ..first.before.clone() }, quick);
                hunt.previous = Some(&first.before);
            }
            let is_last = pack.evaluations == epochs[epochs.len() - 1].pack.evaluations;
            let winning =
                moves.last().filter(|step| is_last && step.wolf.candidate.faults.is_empty());
            // The first move to be told is the best of its epoch.
            let example =
                moves.iter().min_by(|one, other| one.wolf.fitness.total_cmp(&other.wolf.fitness));
            let example = example.filter(|_| hunt.instruments < Instruments::Gauge);
            for step in moves {
                let is_told =
                    [winning, example].into_iter().flatten().any(|told| std::ptr::eq(told, step));
                hunt.add_step(step, is_told);
            }
            if winning.is_none() {
                hunt.add_epoch(pack, quick);
            }
            hunt.previous = Some(pack);
            hunt.shown += 1;
        }
        hunt
    }

    fn add(&mut self, pack: &Snapshot, scenes: Vec<Scene>) {
        if scenes.is_empty() {
            return;
        }
        let index = Some(self.packs.len());
        let evaluations = pack.evaluations;
        let instruments = self.instruments;
        self.packs.push(self.describe.pack(pack));
        self.scenes.extend(scenes.into_iter().map(|scene| Scene {
            pack: index,
            evaluations,
            instruments,
            ..scene
        }));
    }

    fn introduce(&mut self, pack: &Snapshot) {
        self.scenes.extend(introduction::differences(self.describe.0));
        let wolf = &pack.wolves[0];
        let mut scenes = introduction::one_wolf(self.describe.0);
        for scene in &mut scenes {
            scene.wolf = Some(self.describe.wolf(wolf));
            scene.note = self.describe.fitness(wolf);
        }
        // Of two scenes, the first leaves the faults to the second.
        if let [Scene { wolf: Some(wolf), note, .. }, _] = &mut scenes[..] {
            wolf.marks.clear();
            note.clear();
        }
        self.add(&Snapshot { evaluations: 0, ..pack.clone() }, scenes);
        self.instruments = Instruments::Pack;
    }

    /// A move that is not `is_told` is shown only on request.
    fn add_step(&mut self, step: &WolfMove, is_told: bool) {
        let slow = SlowStep::new(self.describe, step);
        let start = self.scenes.len();
        self.instruments = self.instruments.max(Instruments::Gauge);
        self.add(&step.before, slow.moving());
        self.add(&step.after, vec![slow.ranked()]);
        for scene in &mut self.scenes[start..] {
            scene.slow = true;
            scene.detail = !is_told;
            scene.tells = Some(step.wolf.evaluation);
        }
    }

    fn add_epoch(&mut self, pack: &Snapshot, quick: f32) {
        let mut scene = self.news(pack).unwrap_or_else(|| {
            let title = format!("Epoch {}", pack.epoch);
            Scene { seconds: quick, ..Scene::new(Phase::Hunt, title, self.movement(pack)) }
        });
        if pack.epoch > 0 {
            self.instruments = Instruments::Curve;
        }
        // A wolf that has yet to be ranked, or that nobody has yet called a leader, goes by its number.
        let open = pack
            .wolves
            .iter()
            .find(|wolf| wolf.evaluation == pack.evaluations && wolf.fitness < 1.0);
        let Some(wolf) = open.or(pack.leaders.first()) else { return };
        let is_leader = open.is_none() && self.instruments >= Instruments::Leaders;
        scene.wolf = Some(if is_leader {
            self.describe.leading_wolf(pack, 0)
        } else {
            self.describe.wolf(wolf)
        });
        scene.note = self.describe.fitness(wolf);
        if let Some(a) =
            self.describe.a(pack).filter(|_| self.describe.0.encircles() && pack.epoch > 0)
        {
            scene.circles =
                Some((wolf.candidate.faults.iter().map(|&(place, _)| place).collect(), radius(a)));
        }
        let note = scene.note.clone();
        self.add(pack, vec![scene]);
        if self.instruments < Instruments::Leaders
            && pack.leaders.len() == 3
            && self.describe.has_wolves()
        {
            self.instruments = Instruments::Leaders;
            let wolf = Some(self.describe.leading_wolf(pack, 0));
            let note = if open.is_some() { self.describe.fitness(&pack.leaders[0]) } else { note };
            self.add(pack, vec![Scene { wolf, note, ..introduction::leaders(self.describe.0) }]);
        }
    }

    /// The caption of what has changed since the last epoch that was shown, if anything has.
    fn news(&self, pack: &Snapshot) -> Option<Scene> {
        let start = self.movement(pack);
        let (title, say) = match self.previous.filter(|previous| previous.region == pack.region) {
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
                format!(
                    "A good wolf's lamps at the clues stay, and the cells that are still dark are next. {start}"
                ),
            ),
            Some(last) if pack.stage != last.stage => (
                "Back to stage one".into(),
                format!("Those lamps at the clues left no way to light the rest. {start}"),
            ),
            Some(last) if pack.population == last.population && pack.best < last.best => {
                let say = format!(
                    "The best fitness so far falls from {} to {}. {start}",
                    rounded(last.best),
                    rounded(pack.best)
                );
                (format!("Epoch {}: a new best", pack.epoch), say)
            }
            Some(_) => return None,
        };
        Some(Scene::new(Phase::Hunt, title, say))
    }

    /// How the members came to where they are.
    fn movement(&self, pack: &Snapshot) -> String {
        let options = self.describe.0;
        let [one, many] = self.describe.members();
        match self.describe.a(pack) {
            _ if pack.epoch == 0 && pack.wolves.len() == 1 => {
                format!("One random {one} is enough.")
            }
            _ if pack.epoch == 0 => format!(
                "A pack of {} {many} starts at random. Above each is its fitness.",
                pack.size
            ),
            Some(a) if options.encircles() => {
                let again = if pack.epoch > pack.epochs {
                    " It began again at 2 when it had reached 0."
                } else {
                    ""
                };
                format!(
                    "Now a = {a:.2}, so no ring's radius is over {:.1} cells, as drawn.{again} Click a wolf to see its move.",
                    radius(a)
                )
            }
            Some(a) if options.solver == Solver::Thesis || options.step == Step::Classic => {
                format!("Now a = {a:.2}. The lower it is, the nearer a wolf lands to its leaders.")
            }
            Some(a) if a > 1.0 => {
                format!("Now a = {a:.2}. While it is above 1, the wolves also explore.")
            }
            Some(a) => format!("Now a = {a:.2}. From 1 down, the wolves only copy their leaders."),
            None => format!("{}.", options.solver.info().about),
        }
    }
}

/// The epochs to show: the first of each kind and the last, those with a better alpha, and any.
fn select(epochs: Vec<&Epoch>, most: usize) -> Vec<&Epoch> {
    let pack = |index: usize| &epochs[index].pack;
    let all = || 0..epochs.len();
    let firsts = [
        all().next(),
        all().find(|&index| pack(index).epoch > 0),
        all().find(|&index| {
            pack(index).stage == Stage::Two
                && index > 0
                && pack(index - 1).region == pack(index).region
        }),
        all().find(|&index| pack(index).restarts > 0),
        all().last(),
    ];
    let mut shown: BTreeSet<usize> = firsts.into_iter().flatten().collect();
    let moved = || all().skip(1).filter(|&index| pack(index).epoch > 0);
    let better = moved().filter(|&index| pack(index).best < pack(index - 1).best);
    let pools: [(Vec<usize>, usize); 3] =
        [(better.collect(), most / 2), (moved().collect(), most), (all().collect(), MIN_EPOCHS)];
    for (mut pool, most) in pools {
        pool.retain(|index| !shown.contains(index));
        let wanted = most.saturating_sub(shown.len()).min(pool.len());
        shown.extend((0..wanted).map(|pick| pool[pick * pool.len() / wanted]));
    }
    shown.into_iter().map(|index| epochs[index]).collect()
}
