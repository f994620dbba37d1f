//! Decides what the coordinator, which is the run's main loop, does next.
//!
//! A *round* plays the plan's games once. A batch has one round, and a schedule has one in each
//! period. Before a level is played, the coordinator *prepares* it by checking the files, taking
//! the locks and reading the results file. The level is then *open*. A *hold* tracks a fault of the
//! site, the browser, the disk or one level, and can make the affected games wait.

use std::time::Duration;

use jiff::Timestamp;
use lightup_core::Level;
use tokio::time::Instant;

use super::Agenda;
use super::fault::Scope;
use super::holds::{Hold, HoldStage};
use crate::clock::{Now, time_until};
use crate::run::when::When;

/// The agenda's instruction to the coordinator.
#[derive(Debug)]
pub enum Next {
    /// Begin a round. The timestamp is the start of the round's period.
    BeginRound(Timestamp),
    /// Check the files, take the locks and read the records, so that these levels can be played.
    /// The list is empty if the files are to be checked and read although nothing can be played.
    Prepare(Vec<Level>),
    /// Open a browser and close it again, so that a waiting schedule finds out early if it cannot.
    CheckBrowser,
    /// Wait this long and ask again, because another process holds a lock that the run needs.
    WaitForLock(Duration),
    /// Play games of these levels.
    Play(Vec<LevelStatus>),
    /// Sleep for this long, because the schedule has nothing to do.
    Rest(Duration),
    /// End the run. The batch has all its games, or has given up on the rest.
    Finished,
}

/// How many games a level still needs, and when its next attempt may start.
#[derive(Clone, Copy, Debug)]
pub struct LevelStatus {
    pub level: Level,
    /// How many games the level still needs, including those in progress. This is `None` with
    /// `--count forever`.
    pub games_left: Option<u64>,
    /// How long the level's next attempt must wait.
    pub wait: Duration,
    pub concurrency: Concurrency,
    /// When the level last failed. This is `None` if the level has no hold of its own.
    pub last_failure: Option<Instant>,
}

/// How many attempts may run at the same time, from the loosest limit to the strictest. During an
/// outage, one attempt at a time is enough to find out whether it is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concurrency {
    /// Every worker may play the level.
    Unlimited,
    /// The level is down, so it gets one attempt at a time. Other levels are played meanwhile.
    OnePerLevel,
    /// The site, the browser or the disk is down, so the whole run makes one attempt at a time.
    OneInTotal,
}

impl Agenda {
    /// Returns what the coordinator should do now.
    pub fn next(&self, now: Now) -> Next {
        if let Some(period_start) = self.due_round(now) {
            return Next::BeginRound(period_start);
        }
        if let Some(wait) = self.wait_for_lock(now) {
            return Next::WaitForLock(wait);
        }

        let playable: Vec<Level> =
            self.incomplete_levels().filter(|&level| self.may_play(level, now)).collect();
        if playable.iter().any(|&level| self.needs_preparing(level, now)) {
            return Next::Prepare(playable);
        }
        if !self.open_levels.is_empty() {
            let statuses = self.open_levels().map(|level| self.level_status(level, now));
            return Next::Play(statuses.collect());
        }

        if self.plan.is_schedule() {
            self.next_for_idle_schedule(now)
        } else {
            self.next_for_idle_batch()
        }
    }

    /// Returns what a batch does when it has no level to play.
    fn next_for_idle_batch(&self) -> Next {
        // A batch that the site has blocked still reads the records once. They may show that the
        // batch is complete, and then the block is no error.
        if !self.milestones.has_prepared && !self.has_given_up() {
            Next::Prepare(Vec::new())
        } else {
            Next::Finished
        }
    }

    /// Returns what a schedule does when it has no level to play. It checks the disk and the
    /// browser before it rests, so that the user learns of a problem before the next round is due.
    fn next_for_idle_schedule(&self, now: Now) -> Next {
        if self.time_until_disk_check(now) == Some(Duration::ZERO) {
            Next::Prepare(Vec::new())
        } else if self.time_until_browser_check(now) == Some(Duration::ZERO) {
            Next::CheckBrowser
        } else {
            Next::Rest(self.rest_duration(now))
        }
    }

    /// If a new round should begin now, returns the start of that round's period.
    fn due_round(&self, now: Now) -> Option<Timestamp> {
        let when = self.plan.when();
        // The first round begins at once, except that `--at` waits for its time of day.
        if self.round.is_none() && !matches!(when, When::At(..)) {
            return Some(now.wall);
        }
        if now.wall < self.period_end(now)? {
            return None;
        }

        // The period is over, but an incomplete round is finished first. The exception is a round
        // whose remaining games are all blocked or failing, since it may never finish.
        let is_blocked = self.stay_away(now).is_some();
        let is_failing = |level| self.holds.covering(level).any(|hold| hold.trouble.is_failing());
        let has_playable_games = !is_blocked && !self.incomplete_levels().all(is_failing);
        if has_playable_games {
            return None;
        }
        Some(when.period_start(self.period_start.effective_start(now.wall), now.wall))
    }

    /// Returns when a schedule's next round is due, or `None` for a batch.
    pub fn period_end(&self, now: Now) -> Option<Timestamp> {
        self.plan.when().period_end(self.period_start.effective_start(now.wall))
    }

    /// Returns how long to wait before retrying a lock that another process holds, or `None` if
    /// there is no need to wait.
    pub fn wait_for_lock(&self, now: Now) -> Option<Duration> {
        let is_awaited_lock =
            |hold: &&Hold| hold.trouble.is_lock() && hold.stage == HoldStage::Probing;
        let wait = longest_wait(self.holds.iter().filter(is_awaited_lock), now)?;
        if wait.is_zero() { None } else { Some(wait) }
    }

    /// Returns `false` if the site has blocked the bot, or the bot has given up on `level`. A level
    /// that is only waiting out an outage may be played.
    fn may_play(&self, level: Level, now: Now) -> bool {
        let prevents_play = |hold: &Hold| {
            // A schedule retries what it has given up on, once the hold's wait is over.
            let is_retry_due = self.plan.is_schedule() && hold.time_left(now).is_zero();
            hold.stage == HoldStage::GivenUp && !is_retry_due
        };
        self.stay_away(now).is_none() && !self.holds.covering(level).any(prevents_play)
    }

    /// Returns whether a playable level should be prepared now. A batch prepares a level even if it
    /// must then wait for an outage, whereas a schedule rests until the wait is over.
    fn needs_preparing(&self, level: Level, now: Now) -> bool {
        if self.open_levels.contains(&level) {
            return false;
        }
        !self.plan.is_schedule() || self.wait_for_level(level, now).is_zero()
    }

    /// Returns how long the holds delay the next attempt at `level`.
    fn wait_for_level(&self, level: Level, now: Now) -> Duration {
        longest_wait(self.holds.covering(level), now).unwrap_or(Duration::ZERO)
    }

    /// Returns how many games `level` still needs, and how the holds restrict its attempts.
    pub fn level_status(&self, level: Level, now: Now) -> LevelStatus {
        let mut concurrency = Concurrency::Unlimited;
        for hold in self.holds.covering(level) {
            if hold.stage == HoldStage::Noted {
                continue;
            }
            let limit = match hold.trouble.scope {
                Scope::Level(_) => Concurrency::OnePerLevel,
                Scope::Site | Scope::Browser | Scope::Disk => Concurrency::OneInTotal,
            };
            concurrency = concurrency.max(limit);
        }

        let own_holds = self.holds.in_scope(Scope::Level(level));
        LevelStatus {
            level,
            games_left: self.games_left_of(level),
            wait: self.wait_for_level(level, now),
            concurrency,
            last_failure: own_holds.map(|hold| hold.last_failure).max(),
        }
    }

    /// Returns how long it is until the disk should be checked, or `None` if it needs no check.
    fn time_until_disk_check(&self, now: Now) -> Option<Duration> {
        match self.time_until_recheck(Scope::Disk, now) {
            Some(wait) => Some(wait),
            None if self.milestones.has_prepared => None,
            // The disk has never been checked.
            None => Some(Duration::ZERO),
        }
    }

    /// Returns how long it is until the browser should be checked, or `None` if it needs no check.
    fn time_until_browser_check(&self, now: Now) -> Option<Duration> {
        match self.time_until_recheck(Scope::Browser, now) {
            Some(wait) => Some(wait),
            None if self.milestones.has_had_browser || self.is_requested_date_won => None,
            // A round will need a browser, and none has ever been started.
            None => Some(Duration::ZERO),
        }
    }

    /// Returns how long it is until a fault in `scope` should be checked again, or `None` if no
    /// fault there is waiting for a check.
    fn time_until_recheck(&self, scope: Scope, now: Now) -> Option<Duration> {
        longest_wait(self.holds.in_scope(scope).filter(|hold| hold.awaits_check()), now)
    }

    /// Returns how long a schedule can sleep: until some level can be played, or a check is due.
    fn rest_duration(&self, now: Now) -> Duration {
        let until_next_round = self.period_end(now).map(|end| time_until(end, now.wall));
        let until_unblocked = self.stay_away(now).unwrap_or(Duration::ZERO);

        let mut waits = Vec::new();
        for &level in self.plan.levels() {
            let until_playable = self.wait_for_level(level, now).max(until_unblocked);
            if self.needs_games(level) {
                waits.push(until_playable);
                continue;
            }
            // A complete level is played again in the next round. If that round is overdue, it is
            // waiting for an incomplete level, and that level's wait is the one that matters.
            if let Some(until_next_round) = until_next_round
                && !until_next_round.is_zero()
            {
                waits.push(until_playable.max(until_next_round));
            }
        }
        waits.extend(self.time_until_disk_check(now));
        waits.extend(self.time_until_browser_check(now));

        waits.into_iter().min().unwrap_or(self.plan.heartbeat())
    }
}

/// Returns the longest remaining wait among `holds`, or `None` if there are no holds.
fn longest_wait<'a>(holds: impl Iterator<Item = &'a Hold>, now: Now) -> Option<Duration> {
    holds.map(|hold| hold.time_left(now)).max()
}
