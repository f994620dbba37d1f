//! What a schedule has to play now. It does no I/O, and is asked again at each heartbeat.

use std::time::Duration;

use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use lightup_core::Level;
use serde::{Deserialize, Serialize};

use super::state::State;

/// When rounds begin.
#[derive(Clone, Debug)]
pub enum Period {
    Every(Duration),
    /// Each day. A time that daylight saving skips comes an hour later, and one that it repeats
    /// counts once.
    At(Time, TimeZone),
}

/// A scheduled batch, and the period to which it belongs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// The name of its batch, by which its games are found in the results file.
    pub batch: String,
    pub period_start: Timestamp,
    pub stage: RoundStage,
    /// The levels that have all their games.
    #[serde(default)]
    pub complete: Vec<String>,
    /// While the clock is behind `period_start`, the earliest time that it has shown.
    pub behind_since: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RoundStage {
    #[serde(alias = "failed")]
    Unfinished,
    Finished,
}

#[derive(Debug, PartialEq)]
pub enum Due {
    /// A round for the period that began at this time.
    NewRound(Timestamp),
    /// These levels of the current round.
    Levels(Vec<Level>),
    NothingUntil(Timestamp),
}

pub fn due(period: &Period, levels: &[Level], state: &State, now: Timestamp) -> Due {
    let State { round, trouble, stay_away_until, .. } = state;
    if now < *stay_away_until {
        return match due(period, levels, state, *stay_away_until) {
            Due::NothingUntil(later) => Due::NothingUntil(later),
            _ => Due::NothingUntil(*stay_away_until),
        };
    }
    let Some(round) = round else { return Due::NewRound(now) };
    // A clock that is set back puts a round off by one period at most, and repeats none when it
    // is put right again.
    let start = if now < round.period_start {
        round.behind_since.unwrap_or(now)
    } else {
        round.period_start
    };
    let end = period.next_start(start);
    let open = || levels.iter().copied().filter(|&level| !round.has_complete(level));
    // A round that was cut short is finished first, and one level's failure holds up no other.
    if now >= end && open().all(|level| trouble.retry_time(level, now).is_some()) {
        return Due::NewRound(period.latest_start(start, now));
    }
    let time_of = |level: Level| trouble.retry_time(level, now).unwrap_or(now);
    let ready: Vec<Level> = open().filter(|&level| time_of(level) <= now).collect();
    if ready.is_empty() {
        return Due::NothingUntil(open().map(time_of).fold(end, Timestamp::min));
    }
    Due::Levels(ready)
}

impl Round {
    pub fn new(batch: String, period_start: Timestamp, stage: RoundStage) -> Self {
        Self { batch, period_start, stage, complete: Vec::new(), behind_since: None }
    }

    pub fn has_complete(&self, level: Level) -> bool {
        self.stage == RoundStage::Finished || self.complete.contains(&level.to_string())
    }
}

impl Period {
    fn next_start(&self, after: Timestamp) -> Timestamp {
        match self {
            Self::Every(every) => after + *every,
            Self::At(time, zone) => times_around(*time, zone, after)
                .find(|&start| start > after)
                .expect("each day has the time"),
        }
    }

    /// Periods keep their time of day, however late their rounds begin.
    fn latest_start(&self, earlier: Timestamp, now: Timestamp) -> Timestamp {
        match self {
            Self::Every(every) => {
                let passed = now.duration_since(earlier).unsigned_abs();
                now - Duration::from_nanos_u128(passed.as_nanos() % every.as_nanos())
            }
            Self::At(time, zone) => {
                times_around(*time, zone, now).filter(|&start| start <= now).last().unwrap_or(now)
            }
        }
    }
}

/// When it is `time`, from the day before `near` to two days after.
fn times_around(time: Time, zone: &TimeZone, near: Timestamp) -> impl Iterator<Item = Timestamp> {
    let days = (zone.to_datetime(near).date() - 1.day()).series(1.day()).take(4);
    days.filter_map(move |day| zone.to_timestamp(day.to_datetime(time)).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_of_day_comes_once_a_day_through_changes_of_daylight_saving() {
        let period = Period::At("02:30".parse().unwrap(), TimeZone::get("Europe/Berlin").unwrap());
        for (after, starts) in [
            ("2027-03-27T00:00Z", ["03-27 01:30", "03-28 01:30", "03-29 00:30"]),
            ("2027-10-30T00:00Z", ["10-30 00:30", "10-31 00:30", "11-01 01:30"]),
        ] {
            let mut start = after.parse().unwrap();
            for expected in starts {
                start = period.next_start(start);
                assert_eq!(start.strftime("%m-%d %R").to_string(), expected);
                assert_eq!(period.latest_start(Timestamp::MIN, start + 20.hours()), start);
            }
        }
    }
}
