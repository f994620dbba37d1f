//! The hunt's part of the story: an introduction, some epochs as films, and some moves told slowly.

use lightup_core::text::count;
use lightup_core::{Solver, Stage};

use super::cast::Cast;
use super::log::{Epoch, LastCandidate, RegionHunt, Snapshot, WolfMove};
use super::scene::{Panel, Phase, Scene, ToldMove, Wolf};
use super::step::SlowStep;
use super::wolf::Describe;
use super::{Depth, epochs, introduction};

/// How long the moves of one epoch take, unless the story is fitted into some time.
const FILM_SECONDS: f32 = 3.0;

pub struct HuntScenes<'a> {
    describe: Describe<'a>,
    pub scenes: Vec<Scene>,
    pub cast: Cast,
    /// The pack at the end of the last epoch that was shown.
    previous: Option<&'a Snapshot>,
    has_told_a_move: bool,
}

impl<'a> HuntScenes<'a> {
    pub fn new(hunt: &'a RegionHunt, describe: Describe<'a>) -> Self {
        let mut story = Self {
            describe,
            scenes: Vec::new(),
            cast: Cast::default(),
            previous: None,
            has_told_a_move: false,
        };
        // Of the candidates of `thesis`, only the last is followed through stage two.
        let is_followed = |epoch: &&Epoch| {
            let is_its_own = |last: &LastCandidate| last.population == epoch.pack.population;
            epoch.pack.stage == Stage::One || hunt.candidate.as_ref().is_none_or(is_its_own)
        };
        let epochs = epochs::select(hunt.epochs.iter().filter(is_followed).collect(), describe);
        if let Some(first) = epochs.first() {
            story.introduce(&first.pack);
        }
        let mut candidate = hunt.candidate.as_ref().filter(|_| describe.depth == Depth::Full);
        for (index, epoch) in epochs.iter().enumerate() {
            if let Some(candidate) = candidate.take_if(|_| epoch.pack.stage == Stage::Two) {
                story.add_candidate(candidate);
            }
            story.add_epoch(epoch, index + 1 == epochs.len());
        }
        story
    }

    /// Adds a scene with this pack beside it.
    fn add(&mut self, pack: &Snapshot, mut scene: Scene) {
        scene.pack = Some(self.cast.add_pack(self.describe, pack));
        scene.evaluations = pack.evaluations;
        if let Panel::Empty = scene.panel {
            scene.panel = Panel::Pack;
        }
        self.scenes.push(scene);
    }

    fn introduce(&mut self, pack: &Snapshot) {
        let Describe { options, depth, .. } = self.describe;
        let scene = Scene {
            wolf: Some(self.describe.wolf(&pack.wolves[0])),
            ..introduction::one_guess(options, pack.stage, depth)
        };
        match depth {
            Depth::Full => {
                self.scenes.extend(introduction::differences(options));
                self.scenes.push(scene);
            }
            Depth::Brief => self.add(&Snapshot { leaders: Vec::new(), ..pack.clone() }, scene),
        }
    }

    fn add_candidate(&mut self, candidate: &LastCandidate) {
        let LastCandidate { number, total, lamps, forced, .. } = candidate;
        let which = match (number, total) {
            (_, 1) => "Here there is only the best.".into(),
            (1, _) => "We try the best first.".into(),
            _ => format!("Of these {total} candidates, {} led to no answer.", number - 1),
        };
        let mut say = format!(
            "Stage one is over. Its best wolf goes on, and so may some that are drawn by lot. {which}"
        );
        let mut wolf = self.describe.candidate([&lamps[..], forced].concat());
        wolf.name = format!("candidate {number}");
        wolf.changed.clone_from(forced);
        if self.describe.options.preprocess {
            let added = count(forced.len(), "more lamp");
            say += &format!(" From this one's lamps, the three rules place {added}.");
        }
        let note = match wolf.marks[..] {
            [] => "",
            _ => "The thesis goes on in spite of the clashes and wrong clues that are marked.",
        };
        self.scenes.push(Scene {
            wolf: Some(wolf),
            earlier_lamps: Some(lamps.clone()),
            motion: 1.5,
            note: note.into(),
            evaluations: self.previous.map_or(0, |pack| pack.evaluations),
            panel: Panel::Curve,
            ..Scene::new(Phase::Hunt, "A candidate for stage two", say)
        });
    }

    fn add_epoch(&mut self, Epoch { pack, moves }: &'a Epoch, is_last: bool) {
        // The log keeps only a sample of the epochs, so it may lack this pack's random start.
        let is_new = self.previous.is_none_or(|previous| previous.population != pack.population);
        if let Some(first) = moves.first()
            && is_new
            && pack.epoch == 1
            && first.wolf.member == 0
        {
            self.add_film(&Snapshot { epoch: 0, ..first.before.clone() }, &[]);
            self.previous = Some(&first.before);
        }

        let is_won = is_last && moves.last().is_some_and(WolfMove::wins);
        // The first move to be told is the best of its epoch.
        let example = (0..moves.len())
            .min_by(|&one, &other| moves[one].wolf.fitness.total_cmp(&moves[other].wolf.fitness))
            .filter(|_| !self.has_told_a_move);
        self.has_told_a_move |= example.is_some();
        let after_example = &moves[example.map_or(0, |index| index + 1)..];

        for (index, step) in moves.iter().enumerate() {
            let is_told = example == Some(index) || (is_won && step.wins());
            match self.describe.depth {
                Depth::Full => self.add_move(step, is_told),
                Depth::Brief if example == Some(index) => self.add_move(step, true),
                Depth::Brief => {}
            }
        }
        if !is_won {
            self.add_film(pack, after_example);
        } else if let (Depth::Brief, [others @ .., winner]) = (self.describe.depth, after_example) {
            if let Some(last) = others.last() {
                self.add_film(&self.pack_after(last), others);
            }
            self.add_result(winner);
        }
        self.previous = Some(pack);
    }

    /// Adds the scenes of one move. One that is not `is_told` is shown only on request.
    fn add_move(&mut self, step: &WolfMove, is_told: bool) {
        let first = self.scenes.len();
        for scene in SlowStep::new(self.describe, step).moving() {
            self.add(&step.before, scene);
        }
        // The film of a brief story goes on to show how the wolf has fared.
        if self.describe.depth == Depth::Full || step.wins() {
            self.add_result(step);
        }
        let told = ToldMove { evaluation: step.wolf.evaluation, member: step.wolf.member };
        for scene in &mut self.scenes[first..] {
            scene.detail = !is_told;
            scene.tells = Some(told);
        }
    }

    fn add_result(&mut self, step: &WolfMove) {
        let after = self.pack_after(step);
        let film = [&step.before, &after].map(|pack| self.cast.add_pack(self.describe, pack));
        let scene = SlowStep::new(self.describe, step).result();
        self.add(&after, Scene { film: film.into(), ..scene });
    }

    /// The pack to show after a move. All wolves of `thesis` follow the leaders with which their
    /// epoch began, so those stay on show until it ends.
    fn pack_after(&self, step: &WolfMove) -> Snapshot {
        let mut pack = step.after.clone();
        if self.describe.options.solver == Solver::Thesis && !step.wins() {
            pack.leaders.clone_from(&step.before.leaders);
        }
        pack
    }

    /// Adds the scene that plays these `moves`, and ends on `pack`.
    fn add_film(&mut self, pack: &Snapshot, moves: &[WolfMove]) {
        let Some(best) = &pack.best else { return };
        let has_leaders = pack.leaders.len() == 3 && self.describe.has_wolves();
        let mut scene = match self.previous {
            None if has_leaders && !pack.has_answer() => {
                introduction::leaders(self.describe.options, pack.size, self.describe.depth)
            }
            last => epochs::caption(self.describe, last, pack),
        };

        // With ageing, a new best may have lost the lead again by the end of its epoch.
        let is_new_best = self.previous.is_some_and(|last| best.fitness < last.best_fitness());
        let shows_alpha = |alpha: f64| alpha == best.fitness || !is_new_best;
        scene.wolf = Some(match pack.leaders.first() {
            Some(alpha) if shows_alpha(alpha.fitness) => self.describe.leading_wolf(pack, 0),
            _ => Wolf { name: "the best so far".into(), ..self.describe.wolf(best) },
        });
        if let Some(first) = moves.first() {
            let mut packs = vec![first.before.clone()];
            packs.extend(moves.iter().map(|step| self.pack_after(step)));
            if self.describe.options.solver == Solver::Thesis {
                // Its leaders change in a last picture of their own.
                packs.push(pack.clone());
            }
            scene.film = packs.iter().map(|pack| self.cast.add_pack(self.describe, pack)).collect();
            scene.is_epoch = true;
            scene.motion = FILM_SECONDS;
            scene.seconds = scene.seconds.max(FILM_SECONDS + 1.0);
        }
        self.add(pack, scene);
    }
}
