//! Which batch `--resume` goes on with. With no driver to be had, status 3 means a game was due.

use serde_json::json;

use crate::common::Home;

#[test]
fn only_a_batch_of_the_same_puzzles_and_solver_is_joined() {
    let record = |batch: &str, flags: &[&str]| {
        let record = json!({
            "format": 1, "level": "7x7-easy", "puzzle_id": 5, "outcome": "won", "seed": 180_820,
            "solver_flags": flags, "site": "practice", "batch": batch, "version": "0.1.1",
        });
        format!("{record}\n").repeat(2)
    };
    let (plain, by_id) = (record("0001-00000001", &[]), record("0001-00000002-5", &[]));
    let thesis = record("0001-00000003", &["--solver=thesis"]);
    for (results, flags, is_complete) in [
        (&plain, "", true),
        (&plain, "--solver thesis", false),
        (&plain, "--seed 1", false),
        (&plain, "--id 5", false),
        (&plain, "--difficulty hard", false),
        (&plain.replace("won", "error"), "", false),
        (&plain.replace("practice", "other"), "", false),
        (&format!("# my notes\n{plain}"), "", true),
        (&by_id, "", false),
        (&by_id, "--id 5", true),
        (&by_id, "--id 6", false),
        (&thesis, "", false),
        (&[&*thesis, &plain, &by_id].concat(), "--solver thesis", true),
    ] {
        let home = Home::new();
        home.write("results.jsonl", results);
        home.run(&format!("play --practice --count 2 --resume --driver-path nowhere {flags}"))
            .expect(if is_complete { 0 } else { 3 }, &[]);
    }
}

#[test]
fn a_date_that_is_won_needs_no_browser() {
    let home = Home::new();
    let record = json!({ "format": 1, "level": "daily", "date": "2026-01-02", "outcome": "won", "site": "practice" });
    home.write("results.jsonl", format!("{record}\n"));
    let line = "play --practice --resume --driver-path nowhere";
    home.run(&format!("{line} --size daily --date 2026-01-02")).expect(0, &["complete"]);
    home.run(&format!("{line} --size daily --date 2026-01-03")).expect(3, &[]);
    for other in [
        record.to_string().replace("won", "rejected"),
        record.to_string().replace("practice", "other"),
    ] {
        home.write("results.jsonl", other);
        home.run(&format!("{line} --size daily --date 2026-01-02")).expect(3, &[]);
    }
    home.run(&format!("{line} --date 2026-01-03")).expect(2, &["--size daily"]);
    home.run(&format!("{line} --size daily --date 2026-02-30")).expect(2, &["YYYY-MM-DD"]);
}
