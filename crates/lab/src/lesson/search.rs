//! Turns the log of a search into the middle part of a story, between preprocessing and the answer.
//!
//! The scenes introduce the wolves (the solver's guesses), and then show a selection of the epochs.
//! In an epoch, every wolf of the pack moves once. An epoch's scene has a *film*: the pack before
//! the first move and after each move, which the browser animates. Two moves also get scenes that
//! explain them: the best move of the first epoch shown, and the move that finds the answer.
//!
//! A full story is for the lesson's page, where the reader can ask to see any other move too. A
//! brief story plays by itself over a real game.

use lightup_core::text::count;
use lightup_core::{Solver, Stage};

use super::cast::Cast;
use super::scene::{Panel, Phase, Scene, ToldMove, Wolf};
use super::snapshot::{Epoch, LastCandidate, RegionSearch, Snapshot, WolfMove};
use super::step::MoveScenes;
use super::wolf::Describer;
use super::{Depth, epochs, introduction};

/// How long the film of one epoch plays, unless the story is later fitted into a given time.
const FILM_SECONDS: f32 = 3.0;

/// The scenes of one search, with the wolves and packs that they refer to.
pub struct SearchScenes<'a> {
    describer: Describer<'a>,
    pub scenes: Vec<Scene>,
    pub cast: Cast,
    /// The pack at the end of the last epoch that was shown.
    previous: Option<&'a Snapshot>,
    /// Whether a move has been explained as an example yet.
    has_example: bool,
}

/// When the reader sees the scenes that explain a move.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Always,
    /// The scenes are skipped unless the reader clicks on the wolf.
    OnRequest,
}

impl<'a> SearchScenes<'a> {
    pub fn new(search: &'a RegionSearch, describer: Describer<'a>) -> Self {
        let mut story = Self {
            describer,
            scenes: Vec::new(),
            cast: Cast::default(),
            previous: None,
            has_example: false,
        };
        let epochs = epochs::select(epochs_to_follow(search), describer);
        if let Some(first) = epochs.first() {
            story.introduce(&first.pack);
        }

        let start_of_stage_two = epochs.iter().position(|epoch| epoch.pack.stage == Stage::Two);
        for (index, epoch) in epochs.iter().enumerate() {
            if start_of_stage_two == Some(index)
                && describer.depth == Depth::Full
                && let Some(candidate) = &search.candidate
            {
                story.add_candidate(candidate);
            }

            story.add_start_if_missing(epoch);
            let is_last = index + 1 == epochs.len();
            if is_last && epoch.moves.last().is_some_and(WolfMove::wins) {
                story.add_winning_epoch(epoch);
            } else {
                story.add_epoch(epoch);
            }
            story.previous = Some(&epoch.pack);
        }
        story
    }

    /// Adds a scene that shows `pack` beside the large board.
    fn add_with_pack(&mut self, pack: &Snapshot, mut scene: Scene) {
        scene.pack = Some(self.cast.add_pack(self.describer, pack));
        scene.evaluations = pack.evaluations;
        if let Panel::Empty = scene.panel {
            scene.panel = Panel::Pack;
        }
        self.scenes.push(scene);
    }

    /// Adds the scenes that explain what a wolf is, with the pack's first wolf as the example.
    fn introduce(&mut self, pack: &Snapshot) {
        let Describer { options, depth, .. } = self.describer;
        let scene = Scene {
            wolf: Some(self.describer.wolf(&pack.wolves[0])),
            ..introduction::one_guess(options, pack.stage, depth)
        };
        match depth {
            Depth::Full => {
                self.scenes.extend(introduction::differences(options));
                self.scenes.push(scene);
            }
            Depth::Brief => {
                // The leaders are introduced by the next scene.
                let without_leaders = Snapshot { leaders: Vec::new(), ..pack.clone() };
                self.add_with_pack(&without_leaders, scene);
            }
        }
    }

    /// Adds a scene for the candidate: the wolf of stage one from whose lamps the solver `thesis`
    /// starts stage two.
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
        if self.describer.options.preprocess {
            let added = count(forced.len(), "more lamp");
            say += &format!(" From this one's lamps, the three rules place {added}.");
        }

        let mut wolf = self.describer.candidate([&lamps[..], forced].concat());
        wolf.name = format!("candidate {number}");
        wolf.changed.clone_from(forced);
        let note = if wolf.marks.is_empty() {
            ""
        } else {
            "The thesis goes on in spite of the clashes and wrong clues that are marked."
        };

        self.scenes.push(Scene {
            wolf: Some(wolf),
            earlier_lamps: Some(lamps.clone()),
            motion: 1.5,
            note: note.into(),
            evaluations: self.previous.map_or(0, |pack| pack.evaluations),
            panel: Panel::Curve,
            ..Scene::new(Phase::Search, "A candidate for stage two", say)
        });
    }

    /// Adds a scene for a pack's random start, if `epoch` is the pack's epoch 1 and the start has
    /// not been shown. That happens because only a sample of the epochs is logged and selected.
    fn add_start_if_missing(&mut self, epoch: &'a Epoch) {
        let Some(first_move) = epoch.moves.first() else { return };
        let is_new_pack =
            self.previous.is_none_or(|previous| previous.pack_number != epoch.pack.pack_number);
        if is_new_pack && epoch.pack.epoch == 1 && first_move.wolf.member == 0 {
            // Before the first wolf's first move, the pack is still as it started.
            let start = Snapshot { epoch: 0, ..first_move.before.clone() };
            self.add_film(&start, &[]);
            self.previous = Some(&first_move.before);
        }
    }

    /// Adds the scenes of an epoch that does not end the search with a winning move.
    fn add_epoch(&mut self, Epoch { pack, moves }: &Epoch) {
        let example = self.pick_example(moves);
        for (index, wolf_move) in moves.iter().enumerate() {
            if example == Some(index) {
                self.add_move(wolf_move, Shown::Always);
            } else if self.describer.depth == Depth::Full {
                self.add_move(wolf_move, Shown::OnRequest);
            }
        }
        self.add_film(pack, moves_after(example, moves));
    }

    /// Adds the scenes of the last epoch, whose last move finds the answer.
    fn add_winning_epoch(&mut self, Epoch { moves, .. }: &Epoch) {
        let example = self.pick_example(moves);
        if self.describer.depth == Depth::Full {
            for (index, wolf_move) in moves.iter().enumerate() {
                if example == Some(index) || wolf_move.wins() {
                    self.add_move(wolf_move, Shown::Always);
                } else {
                    self.add_move(wolf_move, Shown::OnRequest);
                }
            }
            return;
        }

        // A brief story explains the example, plays the moves after it, and shows the winner.
        if let Some(index) = example {
            self.add_move(&moves[index], Shown::Always);
        }
        if let Some((winner, others)) = moves_after(example, moves).split_last() {
            if let Some(last) = others.last() {
                self.add_film(&self.pack_after(last), others);
            }
            self.add_result(winner);
        }
    }

    /// Returns the index of the move to explain as the story's example, which is the move with the
    /// best fitness. Returns `None` if there are no moves, or the story has its example already.
    fn pick_example(&mut self, moves: &[WolfMove]) -> Option<usize> {
        if self.has_example || moves.is_empty() {
            return None;
        }
        self.has_example = true;
        let fitness = |index: usize| moves[index].wolf.fitness;
        (0..moves.len()).min_by(|&one, &other| fitness(one).total_cmp(&fitness(other)))
    }

    /// Adds the scenes that explain one move.
    fn add_move(&mut self, wolf_move: &WolfMove, shown: Shown) {
        let first_new_scene = self.scenes.len();
        for scene in MoveScenes::new(self.describer, wolf_move).explanation() {
            self.add_with_pack(&wolf_move.before, scene);
        }
        // In a brief story, the epoch's film comes next and shows the result of an ordinary move.
        if self.describer.depth == Depth::Full || wolf_move.wins() {
            self.add_result(wolf_move);
        }

        let wolf = &wolf_move.wolf;
        for scene in &mut self.scenes[first_new_scene..] {
            scene.detail = shown == Shown::OnRequest;
            scene.tells = Some(ToldMove { evaluation: wolf.evaluation, member: wolf.member });
        }
    }

    /// Adds the scene that gives a wolf's fitness after its move, with a film of that one move.
    fn add_result(&mut self, wolf_move: &WolfMove) {
        let after = self.pack_after(wolf_move);
        let film = vec![
            self.cast.add_pack(self.describer, &wolf_move.before),
            self.cast.add_pack(self.describer, &after),
        ];
        let scene = MoveScenes::new(self.describer, wolf_move).result();
        self.add_with_pack(&after, Scene { film, ..scene });
    }

    /// Returns the pack to show after a move. With the solver `thesis`, all wolves follow the
    /// leaders from the start of their epoch, so the pack keeps showing those leaders.
    fn pack_after(&self, wolf_move: &WolfMove) -> Snapshot {
        let mut pack = wolf_move.after.clone();
        if self.describer.options.solver == Solver::Thesis && !wolf_move.wins() {
            pack.leaders.clone_from(&wolf_move.before.leaders);
        }
        pack
    }

    /// Adds a scene that plays the `moves` and ends on `pack`. With no moves, the scene is still.
    fn add_film(&mut self, pack: &Snapshot, moves: &[WolfMove]) {
        let Some(best) = &pack.best else { return };
        let has_leaders = pack.leaders.len() == 3 && self.describer.has_wolves();
        let mut scene = if self.previous.is_none() && has_leaders && !pack.has_answer() {
            introduction::leaders(self.describer.options, pack.size, self.describer.depth)
        } else {
            epochs::caption(self.describer, self.previous, pack)
        };

        // The large board normally shows alpha. But leaders are penalised for their age, so a new
        // best wolf can lose the lead within its epoch. The caption is about that wolf, so show it.
        let is_new_best = self.previous.is_some_and(|last| best.fitness < last.best_fitness());
        let shows_alpha =
            pack.leaders.first().is_some_and(|alpha| alpha.fitness == best.fitness || !is_new_best);
        scene.wolf = Some(if shows_alpha {
            self.describer.leading_wolf(pack, 0)
        } else {
            Wolf { name: "the best so far".into(), ..self.describer.wolf(best) }
        });

        if !moves.is_empty() {
            scene.film = self.store_film(pack, moves);
            scene.is_epoch = true;
            scene.motion = FILM_SECONDS;
            scene.seconds = scene.seconds.max(FILM_SECONDS + 1.0);
        }
        self.add_with_pack(pack, scene);
    }

    /// Stores the pack before the first of the `moves` and after each of them, and returns the
    /// indices of those packs. There must be at least one move.
    fn store_film(&mut self, final_pack: &Snapshot, moves: &[WolfMove]) -> Vec<usize> {
        let mut film = vec![self.cast.add_pack(self.describer, &moves[0].before)];
        for wolf_move in moves {
            let after = self.pack_after(wolf_move);
            film.push(self.cast.add_pack(self.describer, &after));
        }
        // `thesis` changes its leaders only after all the moves, so that change is one more frame.
        if self.describer.options.solver == Solver::Thesis {
            film.push(self.cast.add_pack(self.describer, final_pack));
        }
        film
    }
}

/// Returns the logged epochs from which the story may select. The solver `thesis` can run stage two
/// several times, each from another wolf of stage one, and the story follows only the last time.
fn epochs_to_follow(search: &RegionSearch) -> Vec<&Epoch> {
    let mut epochs: Vec<&Epoch> = search.epochs.iter().collect();
    if let Some(last) = &search.candidate {
        epochs.retain(|epoch| {
            epoch.pack.stage == Stage::One || epoch.pack.pack_number == last.pack_number
        });
    }
    epochs
}

/// Returns the moves that follow the one at index `example`, or all moves if there is no example.
fn moves_after(example: Option<usize>, moves: &[WolfMove]) -> &[WolfMove] {
    match example {
        Some(index) => &moves[index + 1..],
        None => moves,
    }
}
