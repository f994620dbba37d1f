//! Tests which earlier games `play --resume` counts as already played.
//!
//! Every command names a driver that does not exist, so no browser starts. The exit status then
//! shows what the bot decided: it fails if it tries to play, and succeeds if nothing is left to
//! play.

use serde_json::json;

use crate::common::Home;

/// The exit status of a run that found all its games in the results file.
const NOTHING_TO_PLAY: i32 = 0;
/// The exit status of a run that tried to play, and found no driver.
const TRIED_TO_PLAY: i32 = 3;

/// Returns the lines of a results file with two wins of 7x7-easy on the practice site.
fn batch_of_two_wins(batch_name: &str, solver_flags: &[&str]) -> String {
    let record = json!({
        "format": 1, "level": "7x7-easy", "puzzle_id": 5, "outcome": "won", "seed": 180_820,
        "solver_flags": solver_flags, "site": "practice", "batch": batch_name, "version": "0.1.1",
    });
    format!("{record}\n").repeat(2)
}

#[test]
fn resume_continues_only_a_batch_with_the_same_site_puzzles_and_solver() {
    let plain = batch_of_two_wins("0001-00000001", &[]);
    // The name of a batch that was played with --id ends in that ID.
    let with_id_5 = batch_of_two_wins("0001-00000002-5", &[]);
    let with_thesis = batch_of_two_wins("0001-00000003", &["--solver=thesis"]);
    let with_errors = plain.replace("won", "error");
    let on_other_site = plain.replace("practice", "other");
    let after_a_bad_line = format!("# my notes\n{plain}");
    let three_batches = format!("{with_thesis}{plain}{with_id_5}");

    for (results, flags, expected_status) in [
        (&plain, "", NOTHING_TO_PLAY),
        (&plain, "--solver thesis", TRIED_TO_PLAY),
        (&plain, "--seed 1", TRIED_TO_PLAY),
        (&plain, "--id 5", TRIED_TO_PLAY),
        (&plain, "--difficulty hard", TRIED_TO_PLAY),
        (&with_errors, "", TRIED_TO_PLAY),
        (&on_other_site, "", TRIED_TO_PLAY),
        (&after_a_bad_line, "", NOTHING_TO_PLAY),
        (&with_id_5, "", TRIED_TO_PLAY),
        (&with_id_5, "--id 5", NOTHING_TO_PLAY),
        (&with_id_5, "--id 6", TRIED_TO_PLAY),
        (&with_thesis, "", TRIED_TO_PLAY),
        (&three_batches, "--solver thesis", NOTHING_TO_PLAY),
    ] {
        let home = Home::new();
        home.write("results.jsonl", results);
        home.run(&format!("play --practice --count 2 --resume --driver-path nowhere {flags}"))
            .expect(expected_status, &[]);
    }
}

#[test]
fn resume_skips_a_daily_only_if_that_date_was_won_on_the_same_site() {
    let home = Home::new();
    let resume_daily = |date: &str| {
        let line = "play --practice --resume --driver-path nowhere --size daily";
        home.run(&format!("{line} --date {date}"))
    };
    let win = json!({
        "format": 1, "level": "daily", "date": "2026-01-02", "outcome": "won", "site": "practice",
    })
    .to_string();

    home.write("results.jsonl", format!("{win}\n"));
    resume_daily("2026-01-02").expect(NOTHING_TO_PLAY, &["complete"]);
    resume_daily("2026-01-03").expect(TRIED_TO_PLAY, &[]);

    let loss = win.replace("won", "rejected");
    let win_on_other_site = win.replace("practice", "other");
    for record in [loss, win_on_other_site] {
        home.write("results.jsonl", record);
        resume_daily("2026-01-02").expect(TRIED_TO_PLAY, &[]);
    }
}

#[test]
fn a_date_must_exist_and_needs_a_daily_weekly_or_monthly_size() {
    let home = Home::new();
    let line = "play --practice --resume --driver-path nowhere";
    home.run(&format!("{line} --date 2026-01-03")).expect(2, &["--size daily"]);
    home.run(&format!("{line} --size daily --date 2026-02-30")).expect(2, &["YYYY-MM-DD"]);
}
