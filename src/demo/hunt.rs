//! The wolves' part of the story, thinned to fit.

use std::collections::{BTreeSet, HashSet};

use super::log::Epoch;
use super::scene::{PackState, Point};
use super::story::READ;
use super::{Broken, Log, Phase, Scene};
use crate::puzzle::{Board, Pos, Violation};
use crate::solver::Stage;
use crate::text::count;

/// The hunt gets at most this many scenes, which share this many seconds.
const MAX_SCENES: usize = 20;
const SECONDS: f32 = 8.0;

pub struct HuntScenes<'a>(pub &'a Log);

impl HuntScenes<'_> {
    pub fn pack_moved(&self) -> bool {
        self.0.epochs.iter().any(|epoch| epoch.epoch > 0)
    }

    pub fn took_one_wolf(&self) -> bool {
        self.0.epochs.iter().all(|epoch| epoch.leaders == [0.0])
    }

    pub fn curve(&self) -> Vec<Point> {
        let epochs = &self.0.epochs;
        let point = |(index, epoch): (usize, &Epoch)| {
            let goes_on = |last: &Epoch| {
                (last.region, last.stage) == (epoch.region, epoch.stage) && last.epoch < epoch.epoch
            };
            let fresh = !epochs[..index].last().is_some_and(goes_on);
            Point { evaluations: epoch.evaluations, fitness: epoch.leaders[0], fresh }
        };
        epochs.iter().enumerate().map(point).collect()
    }

    /// `forced` are the lamps of preprocessing.
    pub fn scenes(&self, board: &Board, forced: &[Pos]) -> Vec<Scene> {
        let shown = self.shown();
        let note = (shown.len() < self.0.epochs_seen).then(|| {
            format!("Showing {} of the hunt's {} epochs.", shown.len(), self.0.epochs_seen)
        });
        let quick = (SECONDS / shown.len() as f32).min(READ);
        let mut stages = Vec::new();
        let scene = |index: usize| {
            let stage = self.0.epochs[index].stage;
            let is_new = !stages.contains(&stage);
            stages.push(stage);
            Scene {
                seconds: if is_new { 1.3 * READ } else { quick },
                note: note.clone(),
                ..self.scene(index, board, forced)
            }
        };
        shown.into_iter().map(scene).collect()
    }

    /// The epochs to show: the first and last, the first of stage two, those in which the
    /// alpha changed, and then any.
    fn shown(&self) -> BTreeSet<usize> {
        let all: Vec<usize> = (0..self.0.epochs.len()).collect();
        let epoch = |index: usize| &self.0.epochs[index];
        let second_stage = all.iter().find(|&&index| epoch(index).stage == Stage::Two);
        let mut shown: BTreeSet<usize> =
            [all.first(), all.last(), second_stage].into_iter().flatten().copied().collect();
        let changes = all
            .iter()
            .skip(1)
            .copied()
            .filter(|&index| epoch(index).alpha != epoch(index - 1).alpha)
            .collect();
        for mut pool in [changes, all] {
            pool.retain(|index| !shown.contains(index));
            let wanted = (MAX_SCENES - shown.len()).min(pool.len());
            shown.extend((0..wanted).map(|pick| pool[pick * pool.len() / wanted]));
        }
        shown
    }

    fn scene(&self, index: usize, board: &Board, forced: &[Pos]) -> Scene {
        let epoch = &self.0.epochs[index];
        let (number, total) = (epoch.region + 1, self.0.total_regions);
        let (region, found) = (&self.0.regions[epoch.region], &self.0.settled[..epoch.settled]);
        let share = |(&pos, &wolves): (&Pos, &usize)| (pos, wolves as f32 / epoch.wolves as f32);
        let broken = broken_rules(board, region, &[forced, found, &epoch.alpha].concat());

        let place = if total > 1 { format!("Region {number} of {total}. ") } else { String::new() };
        let dark = broken.iter().filter(|(_, rule)| *rule == Broken::Dark).count();
        let state = match (broken.len() - dark, dark) {
            (0, 0) => "keeps every rule here".into(),
            (0, dark) => format!("leaves {} dark", count(dark, "cell")),
            (rules, 0) => format!("breaks {}", count(rules, "rule")),
            (rules, dark) => {
                format!("breaks {} and leaves {} dark", count(rules, "rule"), count(dark, "cell"))
            }
        };
        let phase = if epoch.stage == Stage::One { Phase::StageOne } else { Phase::StageTwo };
        Scene {
            region: region.to_vec(),
            found: found.to_vec(),
            ghosts: epoch.alpha.clone(),
            heat: epoch.lamps.iter().map(share).collect(),
            broken,
            pack: Some(PackState {
                epoch: epoch.epoch,
                evaluations: epoch.evaluations,
                leaders: epoch.leaders.clone(),
                points: index + 1,
            }),
            ..Scene::new(phase, 0.0, format!("{place}The best wolf, the alpha, {state}."))
        }
    }
}

/// What `lamps` do wrong in the region and at its clues.
fn broken_rules(board: &Board, region: &[Pos], lamps: &[Pos]) -> Vec<(Pos, Broken)> {
    let region: HashSet<Pos> = region.iter().copied().collect();
    let in_region = |violation| match violation {
        Violation::Clash(pos) if region.contains(&pos) => Some((pos, Broken::Clash)),
        Violation::Unlit(pos) if region.contains(&pos) => Some((pos, Broken::Dark)),
        Violation::WrongClue(pos) if board.neighbours(pos).any(|at| region.contains(&at)) => {
            Some((pos, Broken::Clue))
        }
        _ => None,
    };
    board.violations(lamps).into_iter().filter_map(in_region).collect()
}
