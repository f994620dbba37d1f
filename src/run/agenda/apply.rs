//! Updates the agenda for each event of a run.
//!
//! The events change four things:
//!
//! - The *round* counts the games of each level. A level is *open* while it is being played. A
//!   *dated* level is the daily, weekly or monthly, and any other level is *ordinary*.
//! - The *ledger* has the outcome of each puzzle. A puzzle that is *set aside* there is not picked
//!   for a new game.
//! - A *hold* tracks a fault of the site, the browser, the disk or one level. It is *lifted* by a
//!   success that proves the fault to be over. A hold that the bot has given up on cannot be lifted
//!   until it is *probed again*, which means that the bot has decided to retry.
//! - The *block* keeps the bot away from a site that has refused it with a challenge or status 403.

use jiff::Timestamp;
use lightup_core::Level;
use tokio::time::Instant;

use super::Agenda;
use super::event::{AttemptReport, AttemptResult, EndedGame, Event, SavedParts};
use super::fault::{RecoveryProof, Scope, Severity};
use super::give_up::GiveUp;
use super::round::{PeriodStart, Round};
use crate::clock::Now;
use crate::records::Refusal;
use crate::run::failure::Failure;
use crate::run::history::History;

impl Agenda {
    /// Updates the agenda for an event. Returns `Some` if the event makes the bot give up on a
    /// fault.
    pub fn apply(&mut self, event: Event<'_>, now: Now) -> Option<GiveUp> {
        let mut give_up = None;
        match event {
            Event::RoundBegan(period_start) => self.begin_round(period_start, now),
            Event::Prepared { levels, history } => {
                self.load_history(history, now);
                self.open_prepared_levels(levels, now);
            }
            Event::RefusalRead(refusal) => self.block.merge_stored(refusal, now),
            Event::BrowserChecked => {
                self.holds.probe_again(Scope::Browser);
                self.note_working_browser(now.monotonic);
            }
            Event::Attempted(attempt) => give_up = self.add_attempt(attempt, now),
            Event::Failed(fault) => give_up = self.add_fault(fault, now),
            Event::GameEnded(game) => self.add_game(game, now),
            Event::BoardCollected(level) => {
                self.count_game(level);
                self.holds.lift(Scope::Disk, RecoveryProof::SavedGame, now.monotonic);
            }
            Event::NothingLeft(level) => self.mark_complete(level),
            Event::Tick | Event::GaveUp(_) | Event::Resting(_) => {}
        }

        self.period_start.observe_clock(now.wall);
        self.close_finished_levels(give_up, now);
        self.drop_obsolete_holds();
        give_up
    }

    fn begin_round(&mut self, period_start: Timestamp, now: Now) {
        self.round = Some(Round::new(self.plan.key().new_name()));
        self.period_start = PeriodStart::new(period_start);
        self.open_levels.clear();
        self.rate_limit_episodes = 0;

        // The site counts as down when every level that was tried has failed. A level without a
        // hold may not have been tried, because it had all its games. The new round needs that
        // level again, so it is tried at once.
        let has_level_without_hold =
            self.plan.levels().iter().any(|&level| !self.holds.has_scope(Scope::Level(level)));
        if has_level_without_hold {
            self.holds.end_wait_for_site(now);
        }
    }

    /// Brings the ledger, the block and the round up to date with the results file.
    fn load_history(&mut self, history: &History, now: Now) {
        self.is_requested_date_won =
            self.plan.levels().iter().all(|level| history.complete.contains(level));
        self.ledger.reread(&history.ledger);
        if let Some(refusal) = &history.refusal {
            self.block.merge_stored(refusal, now);
        }

        let Some(round) = &mut self.round else { return };
        if let Some(resumed_batch) = history.batch {
            round.batch = resumed_batch;
        }
        round.complete.extend(&history.complete);
        for (&level, &games) in &history.games.counted {
            round.raise_counted_to(level, games, self.plan.count());
        }
    }

    /// Opens `levels` for play, and retries everything they need that the bot had given up on.
    fn open_prepared_levels(&mut self, levels: &[Level], now: Now) {
        self.milestones.has_prepared = true;
        self.open_levels = levels.iter().copied().collect();

        if !levels.is_empty() {
            self.holds.probe_again(Scope::Site);
            self.holds.probe_again(Scope::Browser);
        }
        for &level in levels {
            self.holds.probe_again(Scope::Level(level));
        }

        // Preparing includes a check that the files can be written, and that check has passed.
        self.holds.probe_again(Scope::Disk);
        self.holds.lift(Scope::Disk, RecoveryProof::Check, now.monotonic);
    }

    /// Records that an attempt or a check, which began at `started`, had a working browser.
    fn note_working_browser(&mut self, started: Instant) {
        self.milestones.has_had_browser = true;
        self.holds.lift(Scope::Browser, RecoveryProof::Check, started);
    }

    /// Records what worked and what failed in an attempt. Returns `Some` if the bot gives up.
    fn add_attempt(&mut self, attempt: &AttemptReport, now: Now) -> Option<GiveUp> {
        if let Some(puzzle) = &attempt.reserved_puzzle {
            self.ledger.set_aside(puzzle.clone());
        }
        if let Some(date) = &attempt.missed_date {
            self.ledger.add_miss(date.clone());
        }
        if attempt.saw_board {
            self.milestones.has_seen_board = true;
            self.block.lift(attempt.started);
        }

        let fault = match &attempt.result {
            AttemptResult::Inconclusive => return None,
            AttemptResult::Won | AttemptResult::NotSubmitted => None,
            AttemptResult::Rejected(fault) | AttemptResult::Failed(fault) => Some(fault),
        };

        // Even a failed attempt may show that earlier faults are over.
        if attempt.had_browser {
            self.note_working_browser(attempt.started);
        }
        if let Some(proof) = proof_that_site_works(attempt) {
            self.holds.lift_level_and_site(attempt.level, proof, attempt.started, now);
        }

        let Some(fault) = fault else {
            self.loss_streaks.add_success(attempt.level);
            return None;
        };
        if fault.cause == Failure::Forbidden {
            self.block.begin(Refusal::new(now.wall, &fault.explanation.message), now);
        }
        self.add_fault(fault, now)
    }

    /// Enters a finished game in the ledger and the round.
    fn add_game(&mut self, game: EndedGame<'_>, now: Now) {
        let EndedGame { level, record, saved_parts } = game;
        let is_requested_by_id = self.plan.target().id().is_some();
        self.ledger.add(level, record, is_requested_by_id);
        if let Some(refusal) = Refusal::of(record) {
            self.block.merge_stored(&refusal, now);
        }

        if self.plan.wants_all_dates_of(level) {
            // With `--date all`, one game does not complete the level. The level moves on to its
            // other dates, until its page offers no more.
            if record.counts() {
                self.milestones.has_progressed = true;
            }
            if let Some(date) = record.puzzle_key(level) {
                self.ledger.set_aside(date);
            }
        } else if record.counts() {
            self.count_game(level);
        }

        // Whatever could be written shows how well the disk works.
        let disk_proof = match saved_parts {
            SavedParts::Everything => RecoveryProof::SavedGame,
            SavedParts::OnlyRecord => RecoveryProof::Check,
            SavedParts::NoRecord => return,
        };
        self.holds.lift(Scope::Disk, disk_proof, now.monotonic);
    }

    /// Counts one game of `level` towards the round.
    fn count_game(&mut self, level: Level) {
        self.milestones.has_progressed = true;
        if let Some(round) = &mut self.round {
            round.add_game(level, self.plan.count());
        }
    }

    /// Records that `level` needs no more games in this round.
    fn mark_complete(&mut self, level: Level) {
        self.milestones.has_progressed = true;
        if let Some(round) = &mut self.round {
            round.complete.insert(level);
        }
    }

    /// Closes each open level that has all its games or has just been given up. If the site has
    /// blocked the bot, all levels are closed.
    fn close_finished_levels(&mut self, give_up: Option<GiveUp>, now: Now) {
        let is_blocked = self.stay_away(now).is_some();
        let stays_open = |&level: &Level| {
            let is_given_up = give_up.is_some_and(|give_up| give_up.scope.covers(level));
            self.needs_games(level) && !is_given_up && !is_blocked
        };
        self.open_levels = self.open_levels().filter(stays_open).collect();
    }

    /// Removes the holds that affect no remaining game. No attempt would ever lift such a hold, so
    /// the bot would otherwise look unhealthy although it has nothing left to do.
    fn drop_obsolete_holds(&mut self) {
        // Holds may be inherited from an earlier run. A batch keeps them until it has seen a board,
        // and a schedule until it has read the results file.
        let may_drop_holds = if self.plan.is_schedule() {
            self.milestones.has_prepared
        } else {
            self.milestones.has_seen_board
        };
        let is_block_lifted = self.block.refusal().is_some_and(|refusal| refusal.is_lifted);
        let incomplete_levels: Vec<Level> = self.incomplete_levels().collect();

        self.holds.retain(|hold| {
            let scope = hold.trouble.scope;
            let cause = hold.trouble.cause;

            // The hold for a refusal ends with the block, which another run may have lifted.
            if cause == Failure::Forbidden {
                return !is_block_lifted;
            }
            // Rejected games count towards an ordinary level, so a complete level does not show
            // that the rejections have stopped.
            let covers_ordinary_level =
                self.plan.levels().iter().any(|&level| !level.is_dated() && scope.covers(level));
            if cause == Failure::Rejected && covers_ordinary_level {
                return true;
            }
            // A check of the browser or the disk can lift a hold without any game.
            if hold.awaits_check() || !may_drop_holds {
                return true;
            }
            incomplete_levels.iter().any(|&level| scope.covers(level))
        });
    }
}

/// Returns the strongest proof of a working site that the attempt supplies, if it supplies any.
fn proof_that_site_works(attempt: &AttemptReport) -> Option<RecoveryProof> {
    match &attempt.result {
        AttemptResult::Won => Some(RecoveryProof::Win),
        AttemptResult::Rejected(_) => Some(RecoveryProof::Verdict),
        AttemptResult::NotSubmitted => Some(RecoveryProof::Page),
        AttemptResult::Failed(fault) => {
            // A board proves nothing if the attempt then ran into an outage on a later page.
            let is_site_up = attempt.saw_board && fault.severity != Severity::Outage;
            is_site_up.then_some(RecoveryProof::Page)
        }
        AttemptResult::Inconclusive => None,
    }
}
