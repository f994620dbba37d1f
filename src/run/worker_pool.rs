//! The workers of a run, their unfinished games, and which of them plays what next.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::AtomicUsize;

use lightup_core::Level;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::agenda::{Sharing, Turn};
use super::attempt_runner::AttemptRunner;
use super::game_in_progress::GameInProgress;
use super::worker::Worker;

pub struct WorkerPool<'a, W> {
    /// The workers that are on no errand.
    pub idle: Vec<Worker<'a, W>>,
    /// Games that a worker has left, because it got no browser.
    pub handed_back: Vec<GameInProgress>,
    /// Cancelling it keeps the games in progress from sending the site another request.
    pub stop_requests: CancellationToken,
    /// The level of each attempt in progress.
    running: Vec<Level>,
    /// How many games of each level have begun, and are not finished.
    begun: HashMap<Level, u64>,
    /// The levels take turns, so that a run that is cut short has played some of each.
    order: VecDeque<Level>,
}

/// An attempt that could be made next. The least is taken, so the fields are in order of weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    pub at: Instant,
    /// While the site is down, the level that has waited longest is probed.
    last_failure: Option<Instant>,
    /// A game that waits in a browser goes before another.
    is_new_game: bool,
    needs_browser: bool,
    /// The place of its level among those that the worker could play.
    place: usize,
    /// An index into the idle workers.
    worker: usize,
    level: Level,
}

impl<'a, W: AttemptRunner> WorkerPool<'a, W> {
    /// `browsers` counts the browsers that are open, also those of workers on an errand.
    pub fn new(workers: Vec<W>, browsers: &'a AtomicUsize, levels: &[Level]) -> Self {
        Self {
            idle: workers.into_iter().map(|worker| Worker::new(worker, browsers)).collect(),
            handed_back: Vec::new(),
            stop_requests: CancellationToken::new(),
            running: Vec::new(),
            begun: HashMap::new(),
            order: levels.iter().copied().collect(),
        }
    }

    /// Takes out a worker that has a browser and nothing to play in it.
    pub fn take_spare(&mut self, turns: &[Turn]) -> Option<Worker<'a, W>> {
        let is_spare =
            |slot: &Worker<'a, W>| slot.has_browser && self.turns_for(slot, turns).is_empty();
        let index = self.idle.iter().position(is_spare)?;
        Some(self.idle.remove(index))
    }

    /// The earliest attempt that can be made, as far as that is known before another has ended.
    pub fn choose(&self, turns: &[Turn], now: Instant) -> Option<Choice> {
        let mut choices = Vec::new();
        for (worker, slot) in self.idle.iter().enumerate() {
            for (place, turn) in self.turns_for(slot, turns).into_iter().enumerate() {
                if !self.has_room_for(turn) {
                    continue;
                }
                choices.push(Choice {
                    at: slot.start.max(now + turn.wait),
                    last_failure: turn.last_failure.filter(|_| turn.sharing == Sharing::Alone),
                    is_new_game: place >= slot.waiting.len(),
                    needs_browser: !slot.has_browser,
                    place,
                    worker,
                    level: turn.level,
                });
            }
        }
        choices.into_iter().min()
    }

    fn has_room_for(&self, turn: Turn) -> bool {
        match turn.sharing {
            _ if self.running.is_empty() => true,
            _ if self.stop_requests.is_cancelled() => false,
            Sharing::WithAny => true,
            Sharing::WithOtherLevels => !self.running.contains(&turn.level),
            Sharing::Alone => false,
        }
    }

    /// The levels of which a worker could play a game: first those that wait, then the new ones.
    fn turns_for(&self, slot: &Worker<'a, W>, turns: &[Turn]) -> Vec<Turn> {
        if slot.is_retired {
            return Vec::new();
        }
        let turn_of = |level: Level| turns.iter().copied().find(|turn| turn.level == level);
        let has_new_game = |turn: &Turn| {
            let begun = self.begun.get(&turn.level).copied().unwrap_or(0);
            turn.games_left.is_none_or(|games| games > begun)
        };
        let waiting = slot.waiting.iter().chain(&self.handed_back);
        let waiting = waiting.filter_map(|task| turn_of(task.request.level));
        let new = self.order.iter().filter_map(|&level| turn_of(level)).filter(has_new_game);
        waiting.chain(new).collect()
    }

    /// Takes out the chosen worker, with a game that waits or else a new one from `begin`.
    pub fn start(
        &mut self,
        choice: Choice,
        begin: impl FnOnce(Level) -> GameInProgress,
    ) -> (Worker<'a, W>, GameInProgress) {
        let level = choice.level;
        let mut slot = self.idle.remove(choice.worker);
        let take = |tasks: &mut Vec<GameInProgress>| {
            tasks.extract_if(.., |task| task.request.level == level).next()
        };
        let mut task = match take(&mut slot.waiting).or_else(|| take(&mut self.handed_back)) {
            Some(task) => task,
            None => {
                *self.begun.entry(level).or_default() += 1;
                self.order.retain(|&other| other != level);
                self.order.push_back(level);
                begin(level)
            }
        };
        task.request.unfinished = slot.unfinished.get(&level).cloned();
        if self.running.is_empty() {
            self.stop_requests = CancellationToken::new();
        }
        self.running.push(level);
        (slot, task)
    }

    pub fn end_attempt(&mut self, level: Level) {
        self.running.extract_if(.., |running| *running == level).next();
    }

    pub fn end_game(&mut self, level: Level) {
        *self.begun.entry(level).or_default() -= 1;
    }

    /// Takes out the waiting games of all levels but the `wanted` ones, and ends them.
    pub fn take_unwanted(&mut self, wanted: &[Level]) -> Vec<GameInProgress> {
        let is_unwanted = |task: &mut GameInProgress| !wanted.contains(&task.request.level);
        let mut unwanted: Vec<GameInProgress> =
            self.handed_back.extract_if(.., is_unwanted).collect();
        for slot in &mut self.idle {
            unwanted.extend(slot.waiting.extract_if(.., is_unwanted));
        }
        for task in &unwanted {
            self.end_game(task.request.level);
        }
        unwanted
    }

    /// The levels that have unfinished games.
    pub fn levels_in_play(&self) -> impl Iterator<Item = Level> {
        self.begun.iter().filter(|(_, games)| **games > 0).map(|(&level, _)| level)
    }

    /// Gives the workers that got no browser another chance.
    pub fn recall_retired(&mut self) {
        for slot in &mut self.idle {
            slot.is_retired = false;
            slot.failed_starts = 0;
        }
    }
}
