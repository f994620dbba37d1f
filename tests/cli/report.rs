//! Tests of the `report` command, which turns a results file into an HTML page or a CSV file.
//!
//! A call such as `.expect(2, &["text"])` asserts the exit status, and that the output contains
//! each given text.

use std::fs;

use serde_json::{Value, json};

use crate::common::Home;

/// Returns the record of a won daily, with `fields` added to it or replacing its own.
fn record(fields: Value) -> Value {
    let mut record = json!({ "format": 1, "level": "daily", "outcome": "won" });
    for (name, value) in fields.as_object().unwrap() {
        record[name] = value.clone();
    }
    record
}

/// Returns the text of a results file that has these records.
fn json_lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// Reads an HTML page, and undoes the escaping of slashes so that links are easy to compare.
fn read_page(home: &Home, name: &str) -> String {
    home.read(name).replace("&#x2f;", "/")
}

#[test]
fn a_report_embeds_only_real_screenshots_and_escapes_text() {
    let home = Home::new();
    image::RgbImage::new(2, 2).save(home.path("lost.png")).unwrap();
    home.write("secret.txt", "not a screenshot");
    let records = [
        record(
            json!({ "level": "7x7-easy", "solved_by": "rules", "timings_ms": { "click": 1500 } }),
        ),
        record(json!({
            "level": "<b>",
            "outcome": "rejected",
            "message": "<script>alert(1)</script>",
            "screenshot": "lost.png",
        })),
        record(json!({ "outcome": "error", "screenshot": "secret.txt" })),
        json!({ "format": 2 }),
    ];
    // The file has a byte-order mark, Windows line ends, and a blank line after each record. So the
    // fourth record, whose format is too new, is on line 7.
    let lines = json_lines(&records).replace('\n', "\r\n\r\n");
    home.write("results.jsonl", format!("\u{feff}{lines}"));

    home.run("report results.jsonl --out out/report.html")
        .expect(0, &["line 7", "newer lightup-bot"]);
    let page = home.read("out/report.html");
    assert!(page.contains("1 of 3 games won"));
    assert!(page.contains("1.50 s"));

    // The HTML in the level and in the message is shown as text.
    assert!(page.contains("&lt;script&gt;"));
    assert!(!page.contains("<script") && !page.contains("<th><b>"));

    // The only embedded file is the PNG.
    assert_eq!(page.matches("src=").count(), 1);
    assert!(page.contains("src=\"data:image/png;base64,iVBOR"));
}

#[test]
fn a_record_with_an_unknown_solver_or_outcome_is_still_reported() {
    let unknown_solver = record(json!({ "solved_by": "foxes" }));
    let unknown_outcome = record(json!({ "outcome": "postponed" }));
    let typed_by_hand = record(json!({ "outcome": "Won " }));
    let home = Home::new();
    home.write(
        "results.jsonl",
        json_lines(&[unknown_solver.clone(), unknown_outcome, typed_by_hand]),
    );

    assert_eq!(home.run("report results.jsonl").expect(0, &[]).stderr, "");
    let page = home.read("report.html");
    assert!(page.contains("2 of 3 games won"));
    assert!(page.contains("<th>foxes"));
    assert!(page.contains("postponed&quot; is unknown"));

    // The library's `Record` accepts the unknown solver too.
    let parsed: lightup_bot::Record = serde_json::from_value(unknown_solver).unwrap();
    assert_eq!(parsed.solved_by, None);
}

#[test]
fn a_missing_file_or_a_file_without_records_is_refused() {
    let home = Home::new();
    home.write("notes.txt", "my notes");
    home.run("report notes.txt").expect(2, &["line 1", "one JSON object a line"]);
    home.run("report missing.jsonl").expect(2, &["missing.jsonl", "Play a batch first"]);
}

#[test]
fn a_report_never_overwrites_its_results_file() {
    let home = Home::new();
    home.write("one.jsonl", record(json!({})).to_string());
    home.run("report one.jsonl --out ./one.jsonl").expect(2, &["ends in .html"]);

    fs::rename(home.path("one.jsonl"), home.path("one.html")).unwrap();
    home.run("report one.html --out ./one.html").expect(2, &["would overwrite"]);
}

/// Returns a folder whose results file has a win in batch `a`, and an error and a win in batch `b`.
fn home_with_two_batches() -> Home {
    let game = |date: &str, batch: &str, outcome: &str| {
        record(json!({
            "time": format!("{date}T01:00:00Z"),
            "batch": batch,
            "outcome": outcome,
            "site": "practice",
            "level": "10x10-hard",
            "puzzle_id": 776,
            "seed": 5,
            "solver_flags": ["--epochs=4"],
            "screenshot": "shots/a b#.png",
        }))
    };
    let games = [
        game("2020-01-01", "a", "won"),
        game("2020-01-03", "b", "error"),
        game("2020-01-04", "b", "won"),
    ];
    let home = Home::new();
    home.write("results.jsonl", json_lines(&games));
    home.write("shots/a b#.png", "");
    home
}

#[test]
fn the_flags_batch_and_since_select_the_games() {
    let home = home_with_two_batches();
    for (flags, score) in [
        ("", "2 of 3"),
        ("--batch a", "1 of 1"),
        ("--batch last", "1 of 2"),
        ("--since 2020-01-04", "1 of 1"),
        ("--since 900y", "2 of 3"),
    ] {
        home.run(&format!("report results.jsonl --out out/page.html {flags}")).expect(0, &[]);
        assert!(home.read("out/page.html").contains(&format!("<h1>{score} games won")), "{flags}");
    }
}

#[test]
fn a_report_begins_with_the_failures_and_links_to_their_files() {
    let home = home_with_two_batches();
    home.run("report results.jsonl --out out/page.html").expect(0, &[]);
    let page = read_page(&home, "out/page.html");

    let replay_of_failure =
        "play --practice --size 10x10 --difficulty hard --id 776 --replay --seed 5 --epochs 4";
    let expected_order = [replay_of_failure, "Games over time", "Wins by site", "Wins by level"];
    let positions = expected_order.map(|text| page.find(text).expect(text));
    assert!(positions.is_sorted());
    assert!(page.contains(r#"href="./../shots/a%20b%23.png""#));
}

#[test]
fn an_unknown_batch_is_refused_with_the_names_of_the_latest_batches() {
    home_with_two_batches().run("report --batch c").expect(2, &["batches are: b, a"]);
}

#[test]
fn a_report_of_a_period_without_games_says_when_the_last_game_was() {
    let home = home_with_two_batches();
    home.run("report --since 1d").expect(0, &["is in that period"]);
    let page = home.read("report.html");
    assert!(page.contains("<h1>No games in this period"));
    assert!(page.contains("days before that</b>, at 2020-01-04 01:00 UTC"));
}

#[test]
fn a_spreadsheet_has_times_in_utc_and_escapes_formulas() {
    // In UTC, the first game ended on January 1 at 23:00, and the second on January 2 at 01:00.
    let before_period = record(json!({ "time": "2020-01-02T06:00:00+07:00" }));
    let in_period =
        record(json!({ "time": "2020-01-01T20:00:00-05:00", "message": "\t=1+1, \"é\"\n@x" }));
    let home = Home::new();
    home.write("elsewhere.jsonl", json_lines(&[before_period, in_period]));
    home.write("config.toml", "results = 'elsewhere.jsonl'");

    home.run("report --since 2020-01-02 --out games.csv").expect(0, &[]);
    let text = home.read("games.csv");
    let lines: Vec<&str> = text.lines().collect();
    let [headings, row] = lines[..] else { panic!("expected exactly one game in {text}") };
    assert!(headings.starts_with("\u{feff}\"time_utc\",\"level\""), "{headings}");
    assert!(row.starts_with(r#""2020-01-02 01:00:00","daily""#), "{row}");
    // The message is put on one line, after an apostrophe that keeps it from being run as a
    // formula.
    assert!(row.contains(r#","' =1+1, ""é"" @x","#), "{row}");
}

#[test]
fn a_report_finds_the_files_of_a_batch_that_ran_on_another_system() {
    let home = Home::new();
    home.write("night/screenshots/a.png", "");
    for path in [
        "screenshots/a.png",
        r"screenshots\a.png",
        r"C:\Users\me\screenshots\a.png",
        "/home/me/screenshots/a.png",
    ] {
        home.write("night/results.jsonl", record(json!({ "screenshot": path })).to_string());
        home.run("report night/results.jsonl").expect(0, &[]);
        let page = read_page(&home, "report.html");
        assert!(page.contains(r#"href="./night/screenshots/a.png""#), "{path}");
    }
}

#[test]
fn escape_sequences_in_a_results_file_do_not_reach_the_terminal() {
    // The error for an unknown batch quotes the first record's batch name, and the warning about
    // the second record quotes its invalid seed.
    let clear_screen = "\x1b[2J\u{9b}";
    let set_window_title = "\x1b]0;title\x07";
    let records = [
        record(json!({ "batch": clear_screen, "seed": 1 })),
        record(json!({ "batch": clear_screen, "seed": set_window_title })),
    ];
    let home = Home::new();
    home.write("results.jsonl", json_lines(&records));

    let output = home.run("report results.jsonl --batch none");
    output.expect(2, &["line 2", "[2J"]);
    assert!(!output.stderr.contains(['\x1b', '\x07', '\u{9b}']));
}

#[cfg(unix)]
#[test]
fn an_endless_stream_is_refused() {
    Home::new().run("report /dev/zero").expect(2, &["16 MiB with no record"]);
}

#[test]
fn a_report_moves_the_users_own_file_aside_but_replaces_an_earlier_report() {
    let home = Home::new();
    home.write("results.jsonl", record(json!({})).to_string());
    home.write("report.html", "my page");

    // The first run moves the user's page to `earlier/TIME/`. The second run has nothing to move.
    home.run("report").expect(0, &["earlier"]);
    assert_eq!(home.run("report").expect(0, &[]).stderr, "");

    let backup_folder = fs::read_dir(home.path("earlier")).unwrap().next().unwrap().unwrap();
    assert_eq!(fs::read(backup_folder.path().join("report.html")).unwrap(), b"my page");
}
