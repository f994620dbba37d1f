//! The hunt's part of the story: which epochs are shown, and what is said of each.

use std::collections::BTreeSet;

use lightup_core::Stage;
use lightup_core::text::{count, with_commas};
use lightup_core::trace::radius;

use super::Depth;
use super::introduction;
use super::log::{Epoch, LastCandidate, RegionHunt, Snapshot, WolfMove};
use super::scene::{Instruments, Pack, Phase, Scene, Wolf};
use super::step::SlowStep;
use super::wolf::{Describe, rounded};

const MAX_EPOCHS: usize = 10;
/// An epoch whose caption has only new numbers stays up this long.
const QUICK_SECONDS: f32 = 1.3;

pub struct HuntScenes<'a> {
    describe: Describe<'a>,
    pub scenes: Vec<Scene>,
    pub packs: Vec<Pack>,
    previous: Option<&'a Snapshot>,
    /// Those that the story has come to so far.
    instruments: Instruments,
}

impl<'a> HuntScenes<'a> {
    pub fn new(hunt: &'a RegionHunt, describe: Describe<'a>) -> Self {
        let mut story = Self {
            describe,
            scenes: Vec::new(),
            packs: Vec::new(),
            previous: None,
            instruments: Instruments::None,
        };
        // Of the candidates of `thesis`, only the last is followed through stage two.
        let is_followed = |epoch: &&Epoch| {
            let is_its_own = |last: &LastCandidate| last.population == epoch.pack.population;
            epoch.pack.stage == Stage::One || hunt.candidate.as_ref().is_none_or(is_its_own)
        };
        // Leaders that age are soon replaced, so each of their epochs has a picture of its own.
        let is_filled = describe.depth == Depth::Brief && describe.options.encircles();
        let epochs = select(hunt.epochs.iter().filter(is_followed).collect(), is_filled);
        if let Some(first) = epochs.first() {
            story.introduce(&first.pack);
        }
        let mut candidate = hunt.candidate.as_ref();
        for (index, epoch) in epochs.iter().enumerate() {
            if let Some(candidate) = candidate.take_if(|_| epoch.pack.stage == Stage::Two) {
                story.add_candidate(candidate);
            }
            story.add_epoch(epoch, index + 1 == epochs.len());
        }
        story
    }

    fn add(&mut self, pack: &Snapshot, scenes: Vec<Scene>) {
        let index = Some(self.packs.len());
        let evaluations = pack.evaluations;
        let instruments = self.instruments;
        self.packs.push(self.describe.pack(pack));
        let with_pack = |scene| Scene { pack: index, evaluations, instruments, ..scene };
        self.scenes.extend(scenes.into_iter().map(with_pack));
    }

    fn introduce(&mut self, pack: &Snapshot) {
        let options = self.describe.options;
        self.scenes.extend(
            introduction::differences(options).filter(|_| self.describe.depth == Depth::Full),
        );
        let wolf = &pack.wolves[0];
        let mut scenes = introduction::one_wolf(options, pack.stage, self.describe.depth);
        for scene in &mut scenes {
            scene.wolf = Some(self.describe.wolf(wolf));
            scene.note = self.describe.fitness(wolf);
        }
        // Of two scenes, the first leaves the faults to the second.
        if let [Scene { wolf: Some(wolf), note, .. }, _] = &mut scenes[..] {
            wolf.marks.clear();
            note.clear();
        }
        self.scenes.extend(scenes);
        self.instruments = Instruments::Pack;
    }

    fn add_candidate(
        &mut self,
        LastCandidate { number, total, lamps, forced, .. }: &LastCandidate,
    ) {
        let evaluations = self.previous.map_or(0, |pack| pack.evaluations);
        let scene = |title, say, wolf| Scene {
            wolf: Some(Wolf { name: format!("candidate {number}"), ..wolf }),
            evaluations,
            instruments: Instruments::Curve,
            ..Scene::new(Phase::Hunt, title, say)
        };
        let tried = match (number, total) {
            (_, 1) => "Here there is only the best.".into(),
            (1, _) => format!("Here there are {total}, and this is the first."),
            _ => format!("Here there are {total}. The first {} led to no answer.", number - 1),
        };
        let say = format!(
            "The best wolf, and any sound ones drawn from the last pack, go on to stage two. {tried}"
        );
        self.scenes.push(scene("Candidates", say, self.describe.candidate(lamps.clone())));
        if self.describe.options.preprocess {
            let wolf = self.describe.candidate([&lamps[..], forced].concat());
            let added = count(forced.len(), "more lamp");
            let mut say = format!("From this candidate's lamps, the simple rules place {added}.");
            if !wolf.marks.is_empty() {
                say.push_str(
                    " They do not stop at a contradiction. Clashes and wrong clues are marked.",
                );
            }
            self.scenes
                .push(Scene { rings: forced.clone(), ..scene("Preprocessing again", say, wolf) });
        }
    }

    fn add_epoch(&mut self, Epoch { pack, moves }: &'a Epoch, is_last: bool) {
        let moves = if self.describe.depth == Depth::Full { &moves[..] } else { &[] };
        let is_new = self.previous.is_none_or(|previous| previous.population != pack.population);
        if let Some(first) =
            moves.first().filter(|first| is_new && pack.epoch == 1 && first.wolf.member == 0)
        {
            self.add_pack(&Snapshot { epoch: 0, ..first.before.clone() });
            self.previous = Some(&first.before);
        }
        let winning = moves.last().filter(|step| is_last && step.wolf.candidate.faults.is_empty());
        // The first move to be told is the best of its epoch.
        let example =
            moves.iter().min_by(|one, other| one.wolf.fitness.total_cmp(&other.wolf.fitness));
        let example = example.filter(|_| self.instruments < Instruments::Gauge);
        for step in moves {
            let is_told =
                [winning, example].into_iter().flatten().any(|told| std::ptr::eq(told, step));
            self.add_step(step, is_told);
        }
        if winning.is_none() {
            self.add_pack(pack);
        }
        self.previous = Some(pack);
    }

    /// A move that is not `is_told` is shown only on request.
    fn add_step(&mut self, step: &WolfMove, is_told: bool) {
        let slow = SlowStep::new(self.describe, step);
        let start = self.scenes.len();
        self.instruments = self.instruments.max(Instruments::Gauge);
        self.add(&step.before, slow.moving());
        self.add(&step.after, vec![slow.ranked()]);
        for scene in &mut self.scenes[start..] {
            scene.detail = !is_told;
            scene.tells = Some(step.wolf.evaluation);
        }
    }

    /// The pack at the end of an epoch, with the wolf that its caption speaks of.
    fn add_pack(&mut self, pack: &Snapshot) {
        let Some(best) = &pack.best else { return };
        let is_first_move = pack.epoch > 0 && self.instruments < Instruments::Curve;
        if pack.epoch > 0 {
            self.instruments = Instruments::Curve;
        }
        let is_improved = self.previous.is_none_or(|last| best.fitness < last.best_fitness());
        let is_going_on = self.previous.is_some_and(|last| last.population == pack.population);
        let alpha = pack.leaders.first().filter(|_| is_going_on && !is_improved);
        let wolf = alpha.unwrap_or(best);
        let rank = pack.leaders.iter().position(|leader| leader.evaluation == wolf.evaluation);
        let shown = match rank.filter(|_| self.instruments >= Instruments::Leaders) {
            Some(rank) => self.describe.leading_wolf(pack, rank),
            None => Wolf { name: "the pack's best".into(), ..self.describe.wolf(wolf) },
        };
        let mut scene = Scene {
            wolf: Some(shown),
            note: self.describe.fitness(wolf),
            ..self.caption(pack, is_first_move)
        };
        let has_rings = self.describe.options.encircles() && wolf.fitness > 0.0;
        if let Some(a) = self.describe.a(pack).filter(|_| has_rings) {
            scene.circles =
                Some((wolf.candidate.faults.iter().map(|&(place, _)| place).collect(), radius(a)));
        }
        let has_leaders = pack.leaders.len() == 3 && self.describe.has_wolves();
        if self.instruments >= Instruments::Leaders || !has_leaders || pack.has_answer() {
            return self.add(pack, vec![scene]);
        }
        self.instruments = Instruments::Leaders;
        let leaders = Scene {
            wolf: Some(self.describe.leading_wolf(pack, 0)),
            note: self.describe.fitness(&pack.leaders[0]),
            ..introduction::leaders(self.describe.options, pack, self.describe.depth)
        };
        self.add(pack, vec![leaders]);
    }

    /// What has changed since the last epoch that was shown.
    fn caption(&self, pack: &Snapshot, is_first_move: bool) -> Scene {
        let [one, many] = self.describe.members();
        let start = match pack.size {
            1 => "No choice is left, so one look is enough.".into(),
            size if pack.epoch > 0 => {
                format!("A new pack of {size} {many} has come to epoch {}.", pack.epoch)
            }
            size if pack.has_answer() => {
                format!("A pack of {size} {many} starts at random, and one has the answer already.")
            }
            size => format!("A pack of {size} {many} starts at random."),
        };
        let (title, say) = match self.previous {
            None if pack.has_answer() => {
                ("A lucky start".into(), format!("A random {one} has the answer already."))
            }
            None => ("The hunt begins".into(), start),
            Some(last) if pack.stage == Stage::Two && last.stage == Stage::One => {
                let next = if pack.size > 1 { ", and its dark cells are next" } else { "" };
                ("Stage two".into(), format!("One guess's lamps at the clues stay{next}. {start}"))
            }
            Some(last) if pack.stage != last.stage => {
                ("Back to stage one".into(), "Stage two found no way to light the rest.".into())
            }
            Some(last) if pack.population != last.population => {
                ("Another pack".into(), format!("The last one found no answer. {start}"))
            }
            Some(_) if self.describe.depth == Depth::Brief && is_first_move => {
                ("The pack moves".into(), introduction::brief_move(self.describe.options).into())
            }
            Some(last) if self.describe.depth == Depth::Brief => {
                let say = format!(
                    "The pack's best so far is {}, after {} evaluations.",
                    rounded(pack.best_fitness()),
                    with_commas(pack.evaluations)
                );
                let is_better = pack.best_fitness() < last.best_fitness();
                let title = if is_better { "The pack closes in" } else { "The pack hunts on" };
                return Scene { seconds: QUICK_SECONDS, ..Scene::new(Phase::Hunt, title, say) };
            }
            Some(last) => self.progress(last, pack, is_first_move),
        };
        let scene = Scene::new(Phase::Hunt, title, say);
        let is_repeated = self.scenes.iter().any(|earlier| earlier.title == scene.title);
        Scene { seconds: if is_repeated { QUICK_SECONDS } else { scene.seconds }, ..scene }
    }

    fn progress(&self, last: &Snapshot, pack: &Snapshot, is_first_move: bool) -> (String, String) {
        let [before, now] = [last, pack].map(|pack| rounded(pack.best_fitness()));
        let mut say = if now < before {
            format!("The pack's best fitness so far has fallen from {before} to {now}.")
        } else {
            format!("The pack's best fitness so far is still {now}.")
        };
        match self.describe.a(pack) {
            Some(a) if self.describe.options.encircles() => {
                say += &format!(
                    " With a = {a:.2}, a ring reaches {:.1} cells at most, as drawn.",
                    radius(a)
                );
            }
            None if is_first_move => {
                say += &format!(" {}.", self.describe.options.solver.info().about)
            }
            _ => {}
        }
        if is_first_move && self.describe.has_wolves() {
            say += " Choose a wolf to see how it fared.";
        }
        // The log keeps only a sample of the epochs, so a new best may have come in an earlier one.
        let (start, news) = if now < before { ("By epoch", ": a new best") } else { ("Epoch", "") };
        (format!("{start} {}{news}", pack.epoch), say)
    }
}

/// The epochs to show: the first of each kind and the last, and those with a new best. If the
/// story `is_filled`, others take the places that are left.
fn select(epochs: Vec<&Epoch>, is_filled: bool) -> Vec<&Epoch> {
    let pack = |index: usize| &epochs[index].pack;
    let all = || 0..epochs.len();
    let firsts = [
        all().next(),
        all().find(|&index| pack(index).epoch > 0),
        all().find(|&index| pack(index).stage == Stage::Two),
        all().find(|&index| pack(index).stage == Stage::Two).and_then(|index| index.checked_sub(1)),
        all().find(|&index| pack(index).restarts > 0),
        all().last(),
    ];
    let mut shown: BTreeSet<usize> = firsts.into_iter().flatten().collect();
    let moved = || all().skip(1).filter(|&index| pack(index).epoch > 0);
    let better =
        moved().filter(|&index| pack(index).best_fitness() < pack(index - 1).best_fitness());
    let pools: [Vec<usize>; 2] = [better.collect(), moved().filter(|_| is_filled).collect()];
    for mut pool in pools {
        pool.retain(|index| !shown.contains(index));
        let wanted = MAX_EPOCHS.saturating_sub(shown.len()).min(pool.len());
        shown.extend((0..wanted).map(|pick| pool[pick * pool.len() / wanted]));
    }
    shown.into_iter().map(|index| epochs[index]).collect()
}
