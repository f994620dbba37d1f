//! What the coordinator is to do next.

use std::time::Duration;

use jiff::Timestamp;
use lightup_core::Level;
use tokio::time::Instant;

use super::Agenda;
use super::fault::Scope;
use super::holds::{Hold, Stage};
use crate::clock::{Now, time_until};
use crate::run::when::When;

#[derive(Debug)]
pub enum Next {
    /// Begin a round, for the period that began at this time.
    BeginRound(Timestamp),
    /// Check the files, take the locks and read the records, so that these levels can be played.
    /// With no levels, a schedule only finds out whether it will be able to play.
    Prepare(Vec<Level>),
    /// Open a browser and close it again, for the same reason.
    CheckBrowser,
    /// Another program has a lock that is needed. Ask again after this long.
    WaitForLock(Duration),
    Play(Vec<Turn>),
    /// A schedule has nothing to do for this long.
    Rest(Duration),
    /// A batch has all its games, or has given up on those that it lacks.
    Finished,
}

/// A level that is being played.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub level: Level,
    /// The games that it lacks, including those that have begun. It is `None` if there is no end.
    pub games_left: Option<u64>,
    /// How long it is until its next attempt may start.
    pub wait: Duration,
    pub sharing: Sharing,
    /// When the level last failed, if that still holds.
    pub last_failure: Option<Instant>,
}

/// Which attempts may be under way beside one at a level. A fault is probed by one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    WithAny,
    WithOtherLevels,
    Alone,
}

impl Agenda {
    pub fn next(&self, now: Now) -> Next {
        if let Some(period_start) = self.due_round(now) {
            return Next::BeginRound(period_start);
        }
        if let Some(wait) = self.wait_for_lock(now) {
            return Next::WaitForLock(wait);
        }
        let playable: Vec<Level> =
            self.lacking().filter(|&level| self.may_play(level, now)).collect();
        // A schedule rests until a level's wait is over, and a batch sits it out.
        let is_due = |level: Level| !self.plan.is_schedule() || self.wait_of(level, now).is_zero();
        if playable.iter().any(|&level| is_due(level) && !self.open.contains(&level)) {
            return Next::Prepare(playable);
        }
        if !self.open.is_empty() {
            return Next::Play(self.open.iter().map(|&level| self.turn(level, now)).collect());
        }
        if !self.plan.is_schedule() {
            // Even a batch that is kept away reads the records, since it may lack nothing.
            let is_unread = !self.has_prepared && !self.has_given_up();
            return if is_unread { Next::Prepare(Vec::new()) } else { Next::Finished };
        }

        // A schedule does not wait for its hour to find out that it cannot play.
        if self.needs_check(Scope::Disk, now) {
            Next::Prepare(Vec::new())
        } else if self.needs_check(Scope::Browser, now) {
            Next::CheckBrowser
        } else {
            Next::Rest(self.rest(now))
        }
    }

    /// The start of the period whose round is to begin now, if one is.
    fn due_round(&self, now: Now) -> Option<Timestamp> {
        let when = self.plan.when();
        if self.round.is_none() && !matches!(when, When::At(..)) {
            return Some(now.wall);
        }
        if now.wall < self.period_end(now)? {
            return None;
        }
        // A round that was cut short is finished first, but a level that fails holds up no other.
        let is_failing = |level| self.holds.covering(level).any(|hold| hold.trouble.is_failing());
        let may_end = self.stay_away(now).is_some() || self.lacking().all(is_failing);
        may_end.then(|| when.period_start(self.period_start.as_of(now.wall), now.wall))
    }

    /// When the next round is due. A batch has none.
    pub fn period_end(&self, now: Now) -> Option<Timestamp> {
        self.plan.when().period_end(self.period_start.as_of(now.wall))
    }

    /// How long it is until a lock that another program holds is tried again.
    pub fn wait_for_lock(&self, now: Now) -> Option<Duration> {
        let is_awaited = |hold: &&Hold| hold.trouble.is_lock() && hold.stage == Stage::Probing;
        let wait = self.holds.iter().filter(is_awaited).map(|hold| hold.time_left(now)).max();
        wait.filter(|wait| !wait.is_zero())
    }

    /// Whether the level may have games, now or after the wait of an outage.
    fn may_play(&self, level: Level, now: Now) -> bool {
        let is_closed = |hold: &Hold| {
            let is_tried_again = self.plan.is_schedule() && hold.time_left(now).is_zero();
            hold.stage == Stage::GivenUp && !is_tried_again
        };
        self.stay_away(now).is_none() && !self.holds.covering(level).any(is_closed)
    }

    fn wait_of(&self, level: Level, now: Now) -> Duration {
        self.holds.covering(level).map(|hold| hold.time_left(now)).max().unwrap_or_default()
    }

    pub fn turn(&self, level: Level, now: Now) -> Turn {
        let mut turn = Turn {
            level,
            games_left: self.games_left_of(level),
            wait: self.wait_of(level, now),
            sharing: Sharing::WithAny,
            last_failure: None,
        };
        for hold in self.holds.covering(level) {
            let is_own = hold.trouble.scope.is_level();
            if is_own {
                turn.last_failure = turn.last_failure.max(Some(hold.last_failure));
            }
            if hold.stage != Stage::Noted {
                let sharing = if is_own { Sharing::WithOtherLevels } else { Sharing::Alone };
                turn.sharing = turn.sharing.max(sharing);
            }
        }
        turn
    }

    fn needs_check(&self, scope: Scope, now: Now) -> bool {
        self.wait_for_check(scope, now) == Some(Duration::ZERO)
    }

    /// How long it is until the disk or the browser is to be checked. `None` if it need not be.
    fn wait_for_check(&self, scope: Scope, now: Now) -> Option<Duration> {
        let has_worked = match scope {
            Scope::Browser => self.has_had_browser || self.is_won_for_good,
            _ => self.has_prepared,
        };
        let is_checked = |hold: &&Hold| hold.trouble.scope == scope && hold.awaits_check();
        let wait = self.holds.iter().filter(is_checked).map(|hold| hold.time_left(now)).max();
        wait.or((!has_worked).then_some(Duration::ZERO))
    }

    /// How long it is until a level can be played, or a check is due.
    fn rest(&self, now: Now) -> Duration {
        let until_next_round = self.period_end(now).map(|end| time_until(end, now.wall));
        let away = self.stay_away(now).unwrap_or_default();
        let mut waits = Vec::new();
        for &level in self.plan.levels() {
            let wait = self.wait_of(level, now).max(away);
            match until_next_round {
                _ if self.lacks(level) => waits.push(wait),
                // The round is overdue, and waits for a level that lacks games.
                Some(Duration::ZERO) | None => {}
                Some(until_next_round) => waits.push(wait.max(until_next_round)),
            }
        }
        waits.extend(self.wait_for_check(Scope::Disk, now));
        waits.extend(self.wait_for_check(Scope::Browser, now));
        waits.into_iter().min().unwrap_or(self.plan.heartbeat())
    }
}
