//! Plays a batch once or on a schedule, while the heartbeat, the messages and the pings go on beside it.

use std::io;
use std::time::Duration;

use jiff::Timestamp;
use lightup_core::text::count;
use tokio::time::sleep;
use tracing::{debug, info, warn};

use super::Monitor;
use super::messenger::Messenger;
use super::receivers::Receivers;
use super::round::{Round, RoundStage};
use super::state::{Activity, State};
use super::state_file::StateFile;
use crate::clock::{self, DAY};
use crate::records::BatchName;
use crate::records::prune::prune;
use crate::run::{BatchOptions, Plan, RunError, StopHandle};

#[derive(Clone, Copy)]
pub struct ServiceOptions {
    /// The period of the rounds. With none, the batch is played once.
    pub every: Option<Duration>,
    pub keep_days: Option<u16>,
    pub heartbeat: Duration,
}

impl ServiceOptions {
    pub const HEARTBEAT: Duration = Duration::from_secs(10);
}

#[derive(Debug, thiserror::Error)]
#[error("another bot is already playing this schedule into the same results file")]
pub struct AlreadyRunning;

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
        let kind = if options.every.is_some() { "schedule" } else { "batch" };
        let name = format!("{kind}-{:08x}", plan.fingerprint());
        let results = plan.options.results.as_deref();
        let (file, state) = match results.map(|results| StateFile::open(results, &name)) {
            Some(Ok((file, state))) => (Some(file), state),
            Some(Err(error))
                if error.kind() == io::ErrorKind::WouldBlock && options.every.is_some() =>
            {
                return Err(AlreadyRunning);
            }
            Some(Err(error)) => {
                debug!("the state cannot be kept beside the results file: {error}");
                (None, State::default())
            }
            None => (None, State::default()),
        };
        let monitor =
            Monitor::new(file, state, patience(&plan.options), receivers.takes_messages());
        Ok(Self { options, plan, receivers, monitor })
    }

    /// `play` plays one batch, and tells the monitor of its progress. On a schedule, only `stop`
    /// ends this, and the errors of the rounds are not returned.
    pub async fn run(
        &self,
        stop: &StopHandle,
        mut play: impl AsyncFnMut(Option<BatchName>, &Monitor) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        let playing = async {
            // A full disk may need the space before the first game.
            self.prune();
            match self.options.every {
                Some(every) => self.play_rounds(every, stop, &mut play).await,
                None => return self.play_once(None, stop, &mut play).await,
            }
            Ok(())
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
        every: Duration,
        stop: &StopHandle,
        play: &mut impl AsyncFnMut(Option<BatchName>, &Monitor) -> Result<(), RunError>,
    ) {
        // Whoever restarts the bot may have mended what made this period's round fail.
        self.monitor.update(|state, now| {
            if let Some(round) = &mut state.round
                && round.stage == RoundStage::Failed
                && now.max(state.stay_away_until) < round.period_end(every, now)
            {
                round.stage = RoundStage::Unfinished;
            }
        });
        let mut last_round = String::new();
        while !stop.soon.is_cancelled() {
            let due = self.next_round(every);
            if due > clock::now() || !last_round.is_empty() {
                info!("{last_round}The next round is at {:.0}.", due.max(clock::now()));
            }
            if stop.soon.run_until_cancelled(self.wait_until(due)).await.is_none() {
                break;
            }
            let round = Some(self.begin_round(every));
            let ended = self.play_once(round, stop, play).await;
            last_round = match *self.monitor.state() {
                State { games: 0, .. } if ended.is_ok() => "There was nothing to play. ".into(),
                State { games, wins, .. } => format!("The round won {wins} of {games}. "),
            };
        }
    }

    fn next_round(&self, every: Duration) -> Timestamp {
        let state = self.monitor.state();
        let now = clock::now();
        let over = state.round.as_ref().filter(|round| round.stage != RoundStage::Unfinished);
        over.map_or(now, |round| round.period_end(every, now))
            .max(state.stay_away_until.min(now + DAY))
    }

    /// It goes by the time of day, since the other clock stands still while the machine sleeps.
    async fn wait_until(&self, until: Timestamp) {
        self.monitor.update(|state, _| state.activity = Activity::Waiting { until });
        while let Ok(left) = Duration::try_from(until.duration_since(clock::now()))
            && !left.is_zero()
        {
            sleep(left.min(self.options.heartbeat)).await;
        }
    }

    /// The round that was cut short, or else a new one.
    fn begin_round(&self, every: Duration) -> BatchName {
        let name = self.monitor.update(|state, now| {
            let last = state.round.as_ref();
            let unfinished = last.filter(|round| round.stage == RoundStage::Unfinished);
            if let Some(name) = unfinished.and_then(|round| BatchName::parse(&round.batch)) {
                return name;
            }
            let name = self.plan.new_batch_name();
            state.round = Some(Round {
                batch: name.to_string(),
                period_start: last.map_or(now, |round| round.current_period(every, now)),
                stage: RoundStage::Unfinished,
            });
            name
        });
        self.monitor.sync();
        name
    }

    async fn play_once(
        &self,
        round: Option<BatchName>,
        stop: &StopHandle,
        play: &mut impl AsyncFnMut(Option<BatchName>, &Monitor) -> Result<(), RunError>,
    ) -> Result<(), RunError> {
        let started = clock::now();
        self.monitor.begin_run();
        let ended = play(round, &self.monitor).await;
        if ended.is_ok() && stop.soon.is_cancelled() {
            return ended;
        }
        self.monitor.update(|state, now| {
            let mut error = ended.as_ref().err().map(ToString::to_string);
            if let Some(until) = ended.as_ref().err().and_then(RunError::stay_away_until) {
                state.stay_away_until = until;
                let is_kept = self.plan.heeds_earlier_runs() && state.games > 0;
                error = error.map(|error| {
                    if is_kept { format!("{error}. It stays away until {until:.0}") } else { error }
                });
            }
            if let Some(round) = &mut state.round {
                round.stage = if ended.is_ok() { RoundStage::Finished } else { RoundStage::Failed };
            }
            state.trouble.end_run(started, error.as_deref(), now);
            let news = state.trouble.take_news(now, false);
            // Cron starts a batch many times a day, mostly with nothing to play.
            let is_news =
                self.options.every.is_none() && (state.wins > 0 || !self.plan.heeds_earlier_runs());
            let ending = format!("The batch has ended, and won {} of {}.", state.wins, state.games);
            let lines = [news, is_news.then_some(ending)].into_iter().flatten();
            self.monitor.post(state, lines.reduce(|news, ending| format!("{news}\n{ending}")));
        });
        self.monitor.sync();
        ended
    }

    async fn beat(&self) {
        loop {
            sleep(self.options.heartbeat).await;
            self.monitor.tick();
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
