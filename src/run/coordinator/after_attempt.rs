//! What the coordinator does when a worker comes back from an attempt at a game.
//!
//! Two decisions follow each attempt. [`judge`] returns a [`Decision`] for the game itself, such as
//! a retry. The agenda then gets a report of the attempt, and may *give up* on the level or on the
//! whole site, which overrides the decision. The game is finally either queued for another attempt,
//! or ended and handed to the bookkeeper, which saves it.

use std::time::Duration;

use lightup_core::Level;
use lightup_core::text::rounded;
use tracing::{info, warn};

use super::Coordinator;
use crate::clock::Now;
use crate::play::Ending;
use crate::records::Outcome;
use crate::run::agenda::{
    AttemptReport, Concurrency, Event, GiveUp, GiveUpReason, LevelStatus, Scope,
};
use crate::run::attempt_runner::AttemptRunner;
use crate::run::bookkeeper::EventListener;
use crate::run::error::RunError;
use crate::run::failure::Failure;
use crate::run::game_in_progress::GameInProgress;
use crate::run::judge::{Judgement, judge};
use crate::run::result_sink::ResultSink;
use crate::run::retry::Decision;
use crate::run::worker::Worker;

impl<'a, Sink, Listener, Runner> Coordinator<'a, Sink, Listener, Runner>
where
    Sink: ResultSink,
    Listener: EventListener,
    Runner: AttemptRunner,
{
    /// Reports the game's latest attempt, and then either queues the game for a retry or ends it.
    pub(super) fn after_attempt(
        &mut self,
        worker: &mut Worker<'a, Runner>,
        mut game: GameInProgress,
    ) {
        let level = game.request.level;
        self.pool.end_attempt(level);

        let Judgement { decision, report } =
            judge(&mut game, worker, self.bookkeeper.agenda, &self.bookkeeper.plan);
        let now = Now::read();
        let give_up = self.report_attempt(&report);
        // If the agenda has given up, the game gets no retry, whatever was decided for it.
        let decision = if give_up.is_some() { None } else { decision };

        // If the fault affects the whole run, the other attempts send the site no more requests.
        let status = self.bookkeeper.agenda.level_status(level, now);
        let is_outage = decision.is_some_and(Decision::is_outage);
        if status.concurrency == Concurrency::OneInTotal && (is_outage || give_up.is_some()) {
            self.pool.cancel_requests.cancel();
        }

        if let Some(decision) = decision {
            self.log_decision(decision, status, &mut game);
        }
        worker.is_retired = decision == Some(Decision::RetireWorker);
        match decision {
            Some(Decision::Retry(wait)) => {
                worker.ready_at = now.monotonic + wait;
                worker.queued_games.push(game);
            }
            Some(Decision::WaitForOutage(_) | Decision::RetireWorker) => {
                worker.queued_games.push(game);
            }
            _ => {
                worker.ready_at = now.monotonic + self.bookkeeper.agenda.pause();
                self.end_game(worker, game, give_up);
            }
        }

        // A worker that could not start a browser leaves its games to any worker that can.
        if !report.had_browser {
            self.pool.unassigned_games.append(&mut worker.queued_games);
        }
    }

    /// Reports an attempt to the agenda, and logs a message if the attempt has ended an outage.
    /// Returns `Some` if the agenda gives up.
    fn report_attempt(&mut self, report: &AttemptReport) -> Option<GiveUp> {
        let level = report.level;
        let outage_before = self.outage_duration(level);
        let give_up = self.bookkeeper.report(Event::Attempted(report));
        if let Some(duration) = outage_before
            && self.outage_duration(level).is_none()
        {
            info!("The site answers again for {level}, after {}.", rounded(duration));
        }
        give_up
    }

    /// Returns how long `level` has been unreachable or rate-limited, or `None` if it is neither.
    fn outage_duration(&self, level: Level) -> Option<Duration> {
        let agenda = &self.bookkeeper.agenda;
        let now = Now::read();
        let unreachable_for = agenda.hold_age(Scope::Level(level), Failure::Network, now);
        let rate_limited_for = agenda.hold_age(Scope::Level(level), Failure::RateLimited, now);
        unreachable_for.max(rate_limited_for)
    }

    /// Warns the user of a failed attempt and says what happens next. What happens next is also
    /// added to the game's step log.
    fn log_decision(&self, decision: Decision, status: LevelStatus, game: &mut GameInProgress) {
        // A run that is stopping retries nothing, so the message would be wrong.
        if self.stop.graceful().is_cancelled() {
            return;
        }
        let what_follows = match decision {
            // An attempt that was only interrupted is retried at once, which needs no warning.
            Decision::Retry(Duration::ZERO) => return,
            Decision::Retry(wait) => format!("trying again in {}", rounded(wait)),
            Decision::WaitForOutage(_) | Decision::EndGameAndWait => {
                let wait = rounded(status.wait);
                if status.concurrency == Concurrency::OneInTotal {
                    format!("all workers wait, trying again in {wait}")
                } else {
                    format!("{} waits, trying again in {wait}", status.level)
                }
            }
            Decision::RetireWorker => "going on with one worker fewer".into(),
            // These decisions end the game, and its record is printed instead.
            Decision::SkipDate | Decision::LoseGame | Decision::GiveUp(_) => return,
        };
        warn!("{}; {what_follows}", game.attempt.ending.message());
        game.log_step(&what_follows);
    }

    /// Hands a game that is over to the bookkeeper. `give_up` is `Some` if the game's last attempt
    /// has made the agenda give up.
    fn end_game(
        &mut self,
        worker: &mut Worker<'a, Runner>,
        mut game: GameInProgress,
        give_up: Option<GiveUp>,
    ) {
        let level = game.request.level;
        self.pool.end_game(level);

        // The site will offer this browser the unfinished board again, and the worker must skip it.
        if let Some(puzzle) = &game.attempt.puzzle
            && game.attempt.ending.outcome() != Outcome::Won
        {
            worker.abandoned_boards.insert(level, puzzle.board.clone());
        }

        let level_end = self.bookkeeper.finish_game(&mut game);
        if let Some(give_up) = give_up {
            // A batch returns the error only when it ends, so it warns now if it keeps playing.
            let has_other_levels = self.bookkeeper.agenda.open_levels().next().is_some();
            if !self.bookkeeper.plan.is_schedule() && has_other_levels {
                warn!("{}; going on without {level}", game.attempt.ending.message());
            }
            self.bookkeeper.give_up(give_up_error(give_up.reason, game.attempt.ending));
        } else if let Some(level_end) = level_end {
            self.bookkeeper.end_level(level, level_end);
        }
    }
}

/// Builds the error that explains why the bot gave up. `ending` is how its last attempt ended.
fn give_up_error(reason: GiveUpReason, ending: Ending) -> RunError {
    let message = ending.message();
    let cause = match ending {
        Ending::Failed(error) => Some(error),
        _ => None,
    };
    match (reason, cause) {
        (GiveUpReason::ThisFault, Some(cause)) => RunError::Game(cause),
        (GiveUpReason::OutageTimeout(waited), Some(cause)) => RunError::Outage { waited, cause },
        (GiveUpReason::GamesLostInARow(games), cause) => {
            RunError::TooManyFailures { games, message, cause }
        }
        (_, None) => unreachable!("without an error, the bot only gives up on a losing streak"),
    }
}
