//! Tests which notices (`--notify`) and pings (`--ping`) the user gets in particular situations.
//!
//! `simulate` plays the given launches of the bot one after another, and also runs the general
//! checks in `checks/`. Times are in seconds since the simulation began. The *receiver* is the
//! service that delivers the notices, and an *all-clear* is the notice that all is well again.

use std::ops::Range;

use super::faults::{Fault, FaultPlan};
use super::runner::{self, simulate};
use super::scenario::{Launch, ReceiverFaults, Scenario};
use super::time::{ALWAYS, DAY, HOUR, MINUTE, date};
use super::trace::NoticeKind::{AllClear, Reminder, Summary, Trouble};
use super::trace::notice_kinds;
use crate::service::NotifyOn;

#[test]
fn a_win_on_another_site_sends_no_all_clear() {
    let batch = Launch::new("7x7-easy", 5).without_resume();
    let launches = [batch.clone(), batch.on_second_site()];
    let trace = simulate(FaultPlan::of(Fault::Challenge, ALWAYS), launches);
    // The first batch reports the challenge, and the second only its own results.
    assert_eq!(notice_kinds(&trace.notices()), [Trouble, Summary]);
}

#[test]
fn an_hourly_cron_job_reports_once_a_challenge_that_another_run_has_met() {
    for cron_job in [Launch::new("daily", 1), Launch::new("7x7-easy", 10).without_resume()] {
        let mut launches = vec![Launch::new("7x7-hard", 5).without_notices()];
        for hour in 1..6 {
            launches.push(cron_job.clone().starting_at(hour * HOUR));
        }
        let trace = simulate(FaultPlan::of(Fault::Challenge, ALWAYS), launches);
        assert_eq!(notice_kinds(&trace.notices()), [Trouble]);
    }
}

#[test]
fn a_run_that_opens_no_page_sends_no_all_clear() {
    let first_daily = Launch::new("daily", 1).with(|options| options.date = Some(date(0)));
    let launches = [
        // This run wins its date, and sends a summary.
        first_daily.clone(),
        // This run finds the site down, and reports the trouble.
        Launch::new("daily", 1).starting_at(DAY),
        // This run succeeds without contacting the site, because its date is already won.
        first_daily.starting_at(DAY + HOUR),
    ];
    let trace = simulate(FaultPlan::of(Fault::SiteDown, HOUR..2 * DAY), launches);
    assert_eq!(notice_kinds(&trace.notices()), [Summary, Trouble]);
}

#[test]
fn an_outage_shows_in_the_status_at_once_but_is_notified_only_after_ten_minutes() {
    for (minutes, expected_notices) in [(9, vec![]), (11, vec![Trouble, AllClear])] {
        let schedule = Launch::new("7x7-easy,7x7-hard", 9).every(DAY).with_real_heartbeat();
        let outage = FaultPlan::of(Fault::SiteDown, 12..12 + minutes * MINUTE);
        let trace = simulate(outage, [schedule.alive_during(0..HOUR)]);

        let run = &trace.runs[0];
        assert_eq!(notice_kinds(&run.notices), expected_notices);
        let first_sample = &run.statuses[0];
        assert!(first_sample.status.trouble().is_some(), "at second {}", first_sample.time);
    }
}

#[test]
fn a_challenge_is_reported_even_while_a_missing_date_is_still_trouble() {
    let faults =
        FaultPlan::of(Fault::DatesDown(404), ALWAYS).and(Fault::Challenge, 8 * DAY + HOUR..9 * DAY);
    let schedule = Launch::new("daily", 1).with_all_dates().every(DAY);
    let notices = simulate(faults, [schedule.alive_during(8 * DAY..9 * DAY)]).notices();

    assert_eq!(notices.len(), 2, "{notices:#?}");
    assert!(notices[0].text.contains("status 404"), "{notices:#?}");
    assert!(notices[1].text.contains("challenge"), "{notices:#?}");
}

#[test]
fn trouble_counts_as_reported_only_when_a_receiver_has_accepted_the_notice() {
    let batch = Launch::new("7x7-easy", 3);
    let launches = [
        batch.clone().without_notices(),
        batch.clone().starting_at(HOUR),
        batch.clone().without_notices().starting_at(2 * HOUR),
        batch.clone().starting_at(3 * HOUR),
        batch.starting_at(4 * HOUR),
    ];
    let scenario = Scenario {
        receiver: ReceiverFaults { down: 0..2 * HOUR, response_delay: 6 },
        ..Scenario::sequential(FaultPlan::of(Fault::SiteDown, ALWAYS), launches)
    };
    let trace = runner::run(&scenario).trace;

    // The first and third runs have no `--notify`, and the second finds the receiver down. So the
    // fourth delivers the notice, and the fifth does not repeat it.
    let fourth_run = &trace.runs[3];
    assert_eq!(fourth_run.notices.len(), 1);
    assert_eq!(trace.notices().len(), 1);
}

#[test]
fn a_cron_job_submits_a_puzzle_twice_a_day_and_reports_the_trouble_once() {
    // Cron starts the bot every half hour for four days. The fault ends on the second day.
    let start_times = (0..4 * DAY).step_by(30 * MINUTE as usize);
    let launches = start_times.map(|start| Launch::new("monthly", 1).starting_at(start));
    let trace = simulate(FaultPlan::of(Fault::UnreadableVerdict, 0..DAY + 9 * HOUR), launches);

    // Two submissions fail on each of the first two days, and one wins on the third.
    assert_eq!(trace.main_world.total_submissions(), 5);
    assert_eq!(notice_kinds(&trace.notices()), [Trouble, Reminder, AllClear]);
}

#[test]
fn notify_on_rounds_reports_each_round_and_pings_come_every_30_to_40_seconds() {
    // The bot lives for three rounds.
    let schedule = Launch::new("7x7-easy", 40).every(600).with_real_heartbeat();
    let schedule = Launch { notify_on: Some(NotifyOn::Rounds), ..schedule.alive_during(0..1700) };
    let trace = simulate(FaultPlan::default(), [schedule]);
    let run = &trace.runs[0];

    assert_eq!(run.notices.len(), 3);
    for notice in &run.notices {
        assert_eq!(
            notice.text,
            "The round won 40 of 40.\nFrom the schedule of 7x7-easy at practice"
        );
    }

    assert!(run.pings.len() > 40);
    for pair in run.pings.windows(2) {
        let gap = pair[1] - pair[0];
        assert!((30..=40).contains(&gap), "{pair:?}");
    }
}

#[test]
fn a_receiver_that_is_down_delays_no_game_and_gets_its_notices_later() {
    // The site is down for the first hour, and the bot is restarted after two.
    let simulate_with_receiver_down = |down: Range<u64>| {
        let schedule = Launch::new("7x7-easy", 5).every(DAY);
        let launches = [0..2 * HOUR, 2 * HOUR..DAY].map(|time| schedule.clone().alive_during(time));
        let scenario = Scenario {
            receiver: ReceiverFaults { down, response_delay: 0 },
            ..Scenario::sequential(FaultPlan::of(Fault::SiteDown, 9..HOUR), launches)
        };
        runner::run(&scenario).trace
    };
    let never_down = simulate_with_receiver_down(0..0);
    let down_for_five_hours = simulate_with_receiver_down(0..5 * HOUR);

    assert_eq!(down_for_five_hours.main_world.traffic, never_down.main_world.traffic);
    assert_eq!(notice_kinds(&down_for_five_hours.notices()), [Trouble, AllClear]);
}
