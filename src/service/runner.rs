//! Plays a batch once or on a schedule, while the heartbeat, the messages and the pings go on beside it.

use std::time::Duration;

use lightup_core::Level;
use lightup_core::text::{count, rounded};
use strum::{Display, EnumMessage, VariantArray};
use tokio::time::sleep;
use tracing::{info, warn};

use super::Monitor;
use super::handover::{AlreadyRunning, take_state};
use super::messenger::Messenger;
use super::receivers::Receivers;
use super::schedule::{Due, Period, Round, RoundStage, due};
use super::state::{Activity, State};
use crate::clock::{self, DAY};
use crate::records::BatchName;
use crate::records::prune::prune;
use crate::run::{BatchOptions, ErrorKind, Plan, RoundPart, RunError, StopHandle};

/// How long a run that is stuck gets to close its browsers.
const LAST_GRACE: Duration = Duration::from_secs(10);

/// What a schedule tells its owner of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum NotifyOn {
    /// When trouble begins, lasts and ends.
    #[default]
    Trouble,
    /// That, and each round that won something.
    Rounds,
}

#[derive(Clone)]
pub struct ServiceOptions {
    /// With none, the batch is played once.
    pub period: Option<Period>,
    pub keep_days: Option<u16>,
    pub notify_on: NotifyOn,
    pub heartbeat: Duration,
}

impl ServiceOptions {
    pub const HEARTBEAT: Duration = Duration::from_secs(10);
}

/// Plays the batch or a part of a round until the handle stops it, and tells the monitor how it goes.
pub trait Play:
    AsyncFnMut(Option<RoundPart>, &Monitor, &StopHandle) -> Result<(), RunError>
{
}

impl<F: AsyncFnMut(Option<RoundPart>, &Monitor, &StopHandle) -> Result<(), RunError>> Play for F {}

pub struct Service<'a, R> {
    options: ServiceOptions,
    plan: &'a Plan,
    receivers: R,
    monitor: Monitor,
}

impl<'a, R: Receivers> Service<'a, R> {
    pub fn new(
        options: ServiceOptions,
        plan: &'a Plan,
        receivers: R,
    ) -> Result<Self, AlreadyRunning> {
        let kind = if options.period.is_some() { "schedule" } else { "batch" };
        let taken = plan.store().map(|store| take_state(&store, plan, kind)).transpose()?;
        let (file, state) = taken.unzip();
        let mut state = state.unwrap_or_default();
        let is_first_start = state.round.is_none();
        state.restart(plan, kind);
        // A time of day is waited for, as if the round before it had been played.
        if is_first_start && matches!(options.period, Some(Period::At(..))) {
            state.round = Some(Round::new(state.batch.clone(), clock::now(), RoundStage::Finished));
        }
        state.set_time(clock::now());
        let monitor = Monitor::new(file, state, receivers.takes_messages());
        Ok(Self { options, plan, receivers, monitor })
    }

    /// A schedule ends only by `stop`, or if it is stuck. Its rounds' errors are not returned.
    pub async fn run(&self, stop: &StopHandle, mut play: impl Play) -> Result<(), RunError> {
        let playing = async {
            // A full disk may need the space before the first game.
            self.prune();
            match &self.options.period {
                Some(period) => self.play_rounds(period, stop, &mut play).await,
                None => self.play_once(None, stop, &mut play).await,
            }
        };
        let messenger = Messenger {
            monitor: &self.monitor,
            receivers: &self.receivers,
            interval: self.options.heartbeat,
        };
        let chores = async { tokio::join!(self.beat(), self.tidy(), messenger.run()) };
        let ended = tokio::select! {
            biased;
            ended = playing => ended,
            _ = chores => unreachable!("the chores have no end"),
        };
        self.monitor.update(|state, _| state.activity = Activity::Ended);
        messenger.finish(stop.soon.is_cancelled()).await;
        ended
    }

    async fn play_rounds(
        &self,
        period: &Period,
        stop: &StopHandle,
        play: &mut impl Play,
    ) -> Result<(), RunError> {
        let mut has_played = false;
        while !stop.soon.is_cancelled() {
            let due = self.due(period);
            if self.monitor.state().has_new_wins && !matches!(due, Due::Levels(_)) {
                self.tell_of_round();
            }
            match due {
                Due::NewRound(start) => {
                    self.monitor.update(|state, _| state.begin_round(self.plan, start));
                    self.monitor.sync();
                }
                Due::Levels(levels) => {
                    let part = self.part(levels);
                    if let Err(RunError::Stuck(time)) = self.play_once(part, stop, play).await {
                        return Err(RunError::Stuck(time));
                    }
                    has_played = true;
                }
                Due::NothingUntil(until) => {
                    let waiting = Activity::Waiting { until };
                    if self.monitor.state().activity != waiting {
                        self.monitor.update(|state, _| state.activity = waiting);
                        info!("{}", self.outlook(std::mem::take(&mut has_played), until));
                    }
                    let left = until.duration_since(clock::now()).unsigned_abs();
                    stop.soon.run_until_cancelled(sleep(left.min(self.options.heartbeat))).await;
                }
            }
        }
        Ok(())
    }

    fn due(&self, period: &Period) -> Due {
        due(period, &self.plan.options.levels, &self.monitor.state(), clock::now())
    }

    fn tell_of_round(&self) {
        self.monitor.update(|state, _| {
            state.has_new_wins = false;
            let summary = format!("The round won {} of {}.", state.wins, state.games);
            self.monitor
                .post(state, (self.options.notify_on == NotifyOn::Rounds).then_some(summary));
        });
    }

    /// The levels that fail most go last, since a run stops at a failure before its first board.
    fn part(&self, mut levels: Vec<Level>) -> Option<RoundPart> {
        let state = self.monitor.state();
        levels.sort_by_key(|&level| state.trouble.failures(level));
        Some(RoundPart { name: BatchName::parse(&state.round.as_ref()?.batch)?, levels })
    }

    fn outlook(&self, has_played: bool, until: jiff::Timestamp) -> String {
        let state = self.monitor.state();
        let is_open = |&level: &Level| state.round.iter().any(|round| !round.has_complete(level));
        let is_complete = !self.plan.options.levels.iter().any(is_open);
        let past = match *state {
            State { games: 0, .. } if has_played && is_complete => {
                "There was nothing to play. ".into()
            }
            State { games, .. } if games == 0 || !has_played => String::new(),
            State { games, wins, .. } => format!("The round won {wins} of {games}. "),
        };
        let next = if is_complete { "round" } else { "try" };
        format!("{past}The next {next} is at {}.", clock::local(until))
    }

    async fn play_once(
        &self,
        part: Option<RoundPart>,
        stop: &StopHandle,
        play: &mut impl Play,
    ) -> Result<(), RunError> {
        self.monitor
            .begin_run(part.as_ref().map_or(&self.plan.options.levels, |part| &part.levels));
        let stop = stop.child();
        let mut stuck = None;
        let ended = tokio::select! {
            biased;
            ended = play(part, &self.monitor, &stop) => ended,
            () = self.watch(&stop, &mut stuck) => Ok(()),
        };
        let ended = stuck.map_or(ended, Err);
        if ended.is_err() || !stop.soon.is_cancelled() {
            self.end_run(ended.as_ref().err(), stop.soon.is_cancelled());
        }
        self.monitor.sync();
        ended
    }

    /// Stops the run if it keeps other levels from their turn, or gets nowhere.
    async fn watch(&self, stop: &StopHandle, stuck: &mut Option<RunError>) {
        let patience = patience(&self.plan.options);
        loop {
            sleep(self.options.heartbeat).await;
            let due = match self.options.period.as_ref().map(|period| self.due(period)) {
                Some(Due::NewRound(_)) => self.plan.options.levels.clone(),
                Some(Due::Levels(levels)) => levels,
                _ => Vec::new(),
            };
            let mut run = self.monitor.run.borrow_mut();
            if due.iter().any(|level| !run.open.contains(level)) {
                stop.stop_soon();
            }
            // Someone is watching a window that is kept open, and a demo takes its time.
            if run.idle >= patience && !self.plan.options.browser.keep_open {
                if !run.is_blocked {
                    break;
                }
                let message =
                    format!("the bot has waited for a lock for over {}", rounded(patience));
                self.monitor.update(|state, now| state.trouble.add(None, &message, true, now));
            }
            run.idle += self.options.heartbeat;
        }
        *stuck = Some(RunError::Stuck(patience));
        stop.stop_now();
        sleep(LAST_GRACE).await;
    }

    /// Puts the error on the levels that lack games because of it. Where the site has failed some
    /// levels, the others keep their turn.
    fn end_run(&self, error: Option<&RunError>, was_stopped: bool) {
        let run = self.monitor.run.borrow();
        let has_failed = |&&level: &&Level| self.monitor.state().trouble.has_failed_try(level);
        let is_of_site = error.is_some_and(|error| {
            matches!(error.kind(), ErrorKind::SiteUnavailable | ErrorKind::GameFailed)
        });
        let levels = run.open.iter().filter(|_| !was_stopped).chain(&run.failed);
        let spares_others = is_of_site && levels.clone().any(|level| has_failed(&level));
        let levels = levels.filter(|level| !spares_others || has_failed(level));
        let mut subjects: Vec<_> = levels.copied().map(Some).collect();
        subjects.resize(subjects.len().max(1), None);
        self.monitor.update(|state, now| {
            let mut message = error.map(ToString::to_string);
            if let Some(until) = error.and_then(RunError::stay_away_until) {
                state.stay_away_until = until;
                if self.plan.heeds_earlier_runs() && matches!(error, Some(RunError::Game(_))) {
                    let until = clock::local(until);
                    message = message.map(|error| format!("{error}. It stays away until {until}"));
                }
            }
            if let Some(message) = message {
                subjects.iter().for_each(|&level| state.trouble.add(level, &message, true, now));
            }
            let news = state.trouble.take_news(now, false);
            // Cron starts a batch many times a day, mostly with nothing to play.
            let is_news = self.options.period.is_none()
                && (state.wins > 0 || !self.plan.heeds_earlier_runs());
            let ending = format!("The batch has ended, and won {} of {}.", state.wins, state.games);
            let lines = [news, is_news.then_some(ending)].into_iter().flatten();
            self.monitor.post(state, lines.reduce(|news, ending| format!("{news}\n{ending}")));
        });
    }

    async fn beat(&self) {
        loop {
            sleep(self.options.heartbeat).await;
            self.monitor.tick(self.options.heartbeat);
        }
    }

    async fn tidy(&self) {
        loop {
            sleep(DAY.unsigned_abs()).await;
            self.prune();
        }
    }

    fn prune(&self) {
        let results = self.plan.options.results.as_deref().filter(|path| path.is_file());
        let Some((results, days)) = results.zip(self.options.keep_days) else { return };
        match prune(results, clock::now() - DAY * i32::from(days)) {
            Ok(0) => {}
            Ok(files) => {
                info!("Deleted {} older than {}.", count(files, "file"), count(days, "day"))
            }
            Err(error) => warn!("no old files are deleted: {error}"),
        }
    }
}

/// Longer than any attempt can take, with the wait before it.
fn patience(batch: &BatchOptions) -> Duration {
    let solving = batch.solver.time_limit.unwrap_or_default().min(DAY.unsigned_abs());
    Duration::from_secs(10 * 60) + batch.pause + 10 * batch.browser.timeout + solving
}
