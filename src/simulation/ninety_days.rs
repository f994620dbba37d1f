//! One long test: a daily schedule plays every dated puzzle (daily, weekly and monthly) for ninety
//! days, through seven lasting faults and about forty kills.
//!
//! Times are in seconds since the simulation began. An *all-clear* is the notice that all is well
//! again.

use std::ops::Range;

use jiff::Timestamp;
use lightup_core::Level;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::faults::{Fault, FaultPlan, TimedFault};
use super::runner::simulate;
use super::scenario::Launch;
use super::time::{DAY, HOUR, date, first_day};
use super::trace::{NoticeKind, SentNotice, Trace, notice_kinds};
use super::world::days_between_puzzles;
use crate::records::Outcome;

#[test]
fn in_ninety_days_each_dated_puzzle_is_won_once_and_each_lasting_fault_is_reported_once() {
    for seed in 0..2 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let lasting_faults = lasting_faults(rng);
        // These two outages are too short for a notice.
        let faults = FaultPlan { timed: lasting_faults.clone(), ..FaultPlan::default() }
            .and(Fault::Status503, 2 * DAY..2 * DAY + 120)
            .and(Fault::SiteDown, 85 * DAY..85 * DAY + 200);

        // A slower heartbeat makes the test faster.
        let schedule = Launch::new("daily,weekly,monthly", 1)
            .with_all_dates()
            .every(DAY)
            .with(|options| options.heartbeat *= 2);
        let launches = lifetimes(rng).into_iter().map(|time| schedule.clone().alive_during(time));
        let trace = simulate(faults, launches);

        for &level in &schedule.options.levels {
            assert_each_date_is_won_once(&trace, level);
        }

        // The notices fall into one series for each fault, and each series ends with an all-clear.
        let notices = trace.notices();
        let series: Vec<_> = notices.split_inclusive(SentNotice::is_all_clear).collect();
        assert_eq!(series.len(), lasting_faults.len(), "{lasting_faults:?} {notices:#?}");
        for (timed, notices) in lasting_faults.iter().zip(series) {
            assert_status_lists_one_incident(&trace, timed);
            assert_notices_follow_fault(notices, timed);
            assert_pings_pause_during_fault(&trace, notices, timed);
        }
    }
}

/// Returns seven different faults in a random order. Each begins an hour before a round, and lasts
/// up to four days. They are 11 days apart, so the bot recovers from one before the next begins.
fn lasting_faults(rng: &mut impl Rng) -> Vec<TimedFault> {
    let mut faults = [
        Fault::SiteDown,
        Fault::Maintenance,
        Fault::Challenge,
        Fault::UnreadableVerdict,
        Fault::BrowserMissing,
        Fault::Submit502,
        Fault::LevelDown("weekly".parse().unwrap()),
    ];
    faults.shuffle(rng);

    let mut timed = Vec::new();
    let mut round_start = 5 * DAY;
    for fault in faults {
        let end = round_start + rng.random_range(3 * HOUR..4 * DAY);
        timed.push(TimedFault { fault, during: round_start - HOUR..end });
        round_start += 11 * DAY;
    }
    timed
}

/// Returns the spans of time in which the bot is alive. Each span ends with a kill, and is followed
/// by up to an hour without a bot.
fn lifetimes(rng: &mut impl Rng) -> Vec<Range<u64>> {
    let mut kills = vec![90 * DAY - 1];
    for _ in 0..20 {
        // One kill comes in the first seconds of a round, and another at any time.
        kills.push(rng.random_range(0..88) * DAY + rng.random_range(1..20));
        kills.push(rng.random_range(0..88 * DAY));
    }
    kills.sort_unstable();

    let mut lifetimes = Vec::new();
    let mut start = 0;
    for kill in kills {
        // A kill is skipped if the bot has not been restarted since the previous one.
        if kill > start {
            lifetimes.push(start..kill);
            start = kill + rng.random_range(1..HOUR);
        }
    }
    lifetimes
}

fn assert_each_date_is_won_once(trace: &Trace, level: Level) {
    let mut won_dates: Vec<String> = trace
        .records
        .iter()
        .filter(|record| record.outcome == Outcome::Won && record.level == level.to_string())
        .filter_map(|record| record.date.clone())
        .collect();
    won_dates.sort();

    let days_with_puzzle = (0..90).step_by(days_between_puzzles(level) as usize);
    let all_dates: Vec<String> = days_with_puzzle.map(date).collect();
    assert_eq!(won_dates, all_dates);
}

/// Asserts that, two days after the fault has ended, `status` lists it as exactly one incident that
/// is over. Kills during the fault must not split the incident.
fn assert_status_lists_one_incident(trace: &Trace, timed: &TimedFault) {
    let TimedFault { fault, during } = timed;
    let mut samples = trace.runs.iter().flat_map(|run| &run.statuses);
    let status = &samples.find(|sample| sample.time > during.end + 2 * DAY).unwrap().status;
    let context = format!("{timed:?} {:#}", status.json());

    let incidents: Vec<_> = status
        .incidents()
        .filter(|incident| during.contains(&simulated_time(incident.start)))
        .filter(|incident| incident.message.contains(fault.error_text().unwrap()))
        .collect();
    assert_eq!(incidents.len(), 1, "{context}");
    let end = incidents[0].end.map(simulated_time);
    assert!(end.is_some_and(|end| end >= during.end), "{context}");
}

/// Converts a timestamp to seconds since the simulation began.
fn simulated_time(timestamp: Timestamp) -> u64 {
    timestamp.duration_since(first_day()).as_secs() as u64
}

/// Asserts that the `notices` about one fault are a prompt first notice, then one reminder a day,
/// and then an all-clear after the fault has ended.
fn assert_notices_follow_fault(notices: &[SentNotice], timed: &TimedFault) {
    let during = &timed.during;
    let context = format!("{timed:?} {notices:#?}");
    let [first, reminders @ .., all_clear] = notices else { panic!("{context}") };

    assert_eq!(first.kind(), NoticeKind::Trouble, "{context}");
    assert_eq!(notice_kinds(reminders), vec![NoticeKind::Reminder; reminders.len()], "{context}");
    assert_eq!(all_clear.kind(), NoticeKind::AllClear, "{context}");

    assert!((during.start..during.start + 4 * HOUR).contains(&first.time), "{context}");
    assert!((during.end..during.end + 3 * DAY).contains(&all_clear.time), "{context}");

    // The user hears something about once a day, and is not reminded more often than that.
    for pair in notices.windows(2) {
        let (previous, notice) = (&pair[0], &pair[1]);
        let gap = notice.time - previous.time;
        assert!(gap < DAY + 3 * HOUR, "{context}");
        if notice.kind() == NoticeKind::Reminder {
            assert!(gap >= DAY - 1, "{context}");
        }
    }
}

/// Asserts that the bot sends no ping from the first of the `notices` until the fault ends, and
/// that it pings again within a day of the all-clear.
fn assert_pings_pause_during_fault(trace: &Trace, notices: &[SentNotice], timed: &TimedFault) {
    let has_pinged_during = |span: Range<u64>| {
        trace.runs.iter().flat_map(|run| &run.pings).any(|ping| span.contains(ping))
    };
    let first_notice = notices.first().unwrap().time;
    let all_clear = notices.last().unwrap().time;
    assert!(!has_pinged_during(first_notice..timed.during.end), "{timed:?}");
    assert!(has_pinged_during(all_clear..all_clear + DAY), "{timed:?}");
}
