//! What each event changes in the agenda.

use jiff::Timestamp;
use lightup_core::Level;
use tokio::time::Instant;

use super::Agenda;
use super::event::{AttemptReport, AttemptResult, EndedGame, Event, Kept};
use super::fault::{Effect, RecoveryProof, Scope};
use super::give_up::GiveUp;
use super::round::{PeriodStart, Round};
use crate::clock::Now;
use crate::records::Refusal;
use crate::run::failure::Failure;
use crate::run::history::History;

impl Agenda {
    /// Takes note of an event. If that makes the agenda give up on a fault, it says so.
    pub fn apply(&mut self, event: Event<'_>, now: Now) -> Option<GiveUp> {
        let mut give_up = None;
        match event {
            Event::RoundBegan(period_start) => self.begin_round(period_start, now),
            Event::Prepared { levels, history } => self.open_levels(levels, history, now),
            Event::RefusalRead(refusal) => self.block.learn(refusal, now),
            Event::BrowserChecked => {
                self.holds.probe_again(Scope::Browser);
                self.note_browser(now.monotonic);
            }
            Event::Attempted(attempt) => give_up = self.add_attempt(attempt, now),
            Event::Failed(fault) => give_up = self.add_fault(fault, now),
            Event::GameEnded(game) => self.add_game(game, now),
            Event::BoardCollected(level) => {
                self.count_game(level);
                self.holds.lift(Scope::Disk, RecoveryProof::SavedGame, now.monotonic);
            }
            Event::NothingLeft(level) => self.complete(level),
            Event::Tick | Event::GaveUp(_) | Event::Resting(_) => {}
        }
        self.period_start.note_time(now.wall);
        self.close_levels(give_up, now);
        self.drop_idle_holds();
        give_up
    }

    fn begin_round(&mut self, period_start: Timestamp, now: Now) {
        self.round = Some(Round::new(self.plan.key().new_name()));
        self.period_start = PeriodStart::new(period_start);
        self.open.clear();
        self.rate_limits = 0;
        // The whole site is held when every level that was tried has failed. A level that had all
        // its games was not tried, so it gets its turn now.
        if self.plan.levels().iter().any(|&level| !self.holds.has_scope(Scope::Level(level))) {
            self.holds.end_wait_for_site(now);
        }
    }

    fn open_levels(&mut self, levels: &[Level], history: &History, now: Now) {
        self.has_prepared = true;
        self.is_won_for_good =
            self.plan.levels().iter().all(|level| history.complete.contains(level));
        self.ledger.reread(&history.ledger);
        if let Some(refusal) = &history.refusal {
            self.block.learn(refusal, now);
        }
        if let Some(round) = &mut self.round {
            round.batch = history.batch.unwrap_or(round.batch);
            round.complete.extend(&history.complete);
            for (&level, &games) in &history.games.counted {
                round.count_at_least(level, games, self.plan.count());
            }
        }
        self.open = levels.iter().copied().collect();
        self.holds.probe_again(Scope::Disk);
        if !levels.is_empty() {
            self.holds.probe_again(Scope::Site);
            self.holds.probe_again(Scope::Browser);
        }
        for &level in levels {
            self.holds.probe_again(Scope::Level(level));
        }
        self.holds.lift(Scope::Disk, RecoveryProof::Check, now.monotonic);
    }

    fn note_browser(&mut self, started: Instant) {
        self.has_had_browser = true;
        self.holds.lift(Scope::Browser, RecoveryProof::Check, started);
    }

    fn add_attempt(&mut self, attempt: &AttemptReport, now: Now) -> Option<GiveUp> {
        let AttemptReport { level, started, .. } = *attempt;
        if let Some(puzzle) = &attempt.taken {
            self.ledger.set_aside(puzzle.clone());
        }
        if let Some(date) = &attempt.missed {
            self.ledger.add_miss(date.clone());
        }
        if attempt.saw_board {
            self.has_seen_board = true;
            self.block.lift(started);
        }
        let (proof, fault) = match &attempt.result {
            AttemptResult::Won => (Some(RecoveryProof::Win), None),
            AttemptResult::Read => (Some(RecoveryProof::Page), None),
            AttemptResult::Rejected(fault) => (Some(RecoveryProof::Verdict), Some(fault)),
            AttemptResult::Failed(fault) => {
                // In an outage the first page may open, and the next one fail.
                let is_up = attempt.saw_board && fault.effect != Effect::Outage;
                (is_up.then_some(RecoveryProof::Page), Some(fault))
            }
            AttemptResult::Inconclusive => return None,
        };
        if attempt.had_browser {
            self.note_browser(started);
        }
        if let Some(proof) = proof {
            self.holds.lift_on_site(level, proof, started, now);
        }
        let Some(fault) = fault else {
            self.losses.clear(level);
            return None;
        };
        if fault.cause == Failure::Forbidden {
            self.block.begin(Refusal::new(now.wall, &fault.explanation.message), now);
        }
        self.add_fault(fault, now)
    }

    fn add_game(&mut self, game: EndedGame<'_>, now: Now) {
        let EndedGame { level, record, kept } = game;
        self.ledger.add(level, record, self.plan.target().id().is_some());
        if let Some(refusal) = Refusal::of(record) {
            self.block.learn(&refusal, now);
        }
        if self.plan.wants_all_dates_of(level) {
            // Such a level goes on with its other dates, until its page offers no more.
            self.has_progressed |= record.counts();
            if let Some(date) = record.puzzle_key(level) {
                self.ledger.set_aside(date);
            }
        } else if record.counts() {
            self.count_game(level);
        }
        match kept {
            Kept::Everything => {
                self.holds.lift(Scope::Disk, RecoveryProof::SavedGame, now.monotonic)
            }
            Kept::OnlyRecord => self.holds.lift(Scope::Disk, RecoveryProof::Check, now.monotonic),
            Kept::NoRecord => {}
        }
    }

    fn count_game(&mut self, level: Level) {
        self.has_progressed = true;
        if let Some(round) = &mut self.round {
            round.add_game(level, self.plan.count());
        }
    }

    fn complete(&mut self, level: Level) {
        self.has_progressed = true;
        if let Some(round) = &mut self.round {
            round.complete.insert(level);
        }
    }

    fn close_levels(&mut self, give_up: Option<GiveUp>, now: Now) {
        let mut open = std::mem::take(&mut self.open);
        open.retain(|&level| {
            let is_given_up = give_up.is_some_and(|give_up| give_up.scope.covers(level));
            self.lacks(level) && !is_given_up && self.stay_away(now).is_none()
        });
        self.open = open;
    }

    /// Ends the holds that have no game left to hold up, since nothing could ever disprove them.
    fn drop_idle_holds(&mut self) {
        // A batch that has not seen the site must not end the trouble that an earlier run has met.
        let knows_better =
            if self.plan.is_schedule() { self.has_prepared } else { self.has_seen_board };
        let is_block_lifted = self.block.refusal().is_some_and(|refusal| refusal.is_lifted);
        let lacking: Vec<Level> = self.lacking().collect();
        self.holds.retain(|hold| {
            let scope = hold.trouble.scope;
            let covers_ordinary = |level: &Level| !level.is_dated() && scope.covers(*level);
            match hold.trouble.cause {
                // The page that lifts a block may have opened for another run.
                Failure::Forbidden => !is_block_lifted,
                // An ordinary level is completed by rejected games too, so that proves nothing.
                Failure::Rejected if self.plan.levels().iter().any(covers_ordinary) => true,
                _ if hold.awaits_check() || !knows_better => true,
                _ => lacking.iter().any(|&level| scope.covers(level)),
            }
        });
    }
}
