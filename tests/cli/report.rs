//! `report`.

use std::fs;

use serde_json::json;

use crate::common::Home;

#[test]
fn a_report_holds_its_pictures_and_keeps_text_as_text() {
    let home = Home::new();
    image::RgbImage::new(2, 2).save(home.path("lost.png")).unwrap();
    fs::write(home.path("secret.txt"), "not a picture").unwrap();
    let lines = [
        json!({ "format": 1, "level": "7x7-easy", "outcome": "won", "solved_by": "rules", "timings_ms": { "click": 1500 } }),
        json!({ "format": 1, "level": "<b>", "outcome": "rejected", "message": "<script>alert(1)</script>", "screenshot": "lost.png" }),
        json!({ "format": 1, "level": "daily", "outcome": "error", "screenshot": "secret.txt" }),
        json!({ "format": 2 }),
    ];
    fs::write(
        home.path("results.jsonl"),
        format!("\u{feff}{}", lines.map(|line| format!("{line}\r\n\r\n")).concat()),
    )
    .unwrap();

    home.run("report results.jsonl --out out/report.html")
        .expect(0, &["line 7", "newer lightup-bot"]);
    let page = fs::read_to_string(home.path("out/report.html")).unwrap();
    assert!(
        page.contains("1 of 3 games won")
            && page.contains("1.50 s")
            && page.contains("&lt;script&gt;")
    );
    assert!(!page.contains("<script") && !page.contains("<th><b>"));
    assert_eq!(page.matches("src=").count(), 1);
    assert!(page.contains("src=\"data:image/png;base64,iVBOR"));
}

#[test]
fn a_record_with_values_of_a_later_version_is_kept() {
    let home = Home::new();
    let won = json!({ "format": 1, "level": "daily", "outcome": "won", "solved_by": "foxes" });
    let other = json!({ "format": 1, "level": "daily", "outcome": "postponed" });
    let typed = json!({ "format": 1, "level": "daily", "outcome": "Won " });
    home.write("results.jsonl", format!("{won}\n{other}\n{typed}\n"));
    assert_eq!(home.run("report results.jsonl").expect(0, &[]).stderr, "");
    let page = home.read("report.html");
    assert!(page.contains("2 of 3 games won") && page.contains("<th>foxes"));
    assert!(page.contains("postponed&quot; is unknown"));
    assert_eq!(serde_json::from_value::<lightup_bot::Record>(won).unwrap().solved_by, None);
}

#[test]
fn what_is_no_results_file_is_refused() {
    let home = Home::new();
    fs::write(home.path("notes.txt"), "my notes").unwrap();
    fs::write(home.path("one.jsonl"), r#"{"format":1,"level":"daily","outcome":"won"}"#).unwrap();
    home.run("report notes.txt").expect(2, &["line 1", "one JSON object a line"]);
    home.run("report missing.jsonl").expect(2, &["missing.jsonl", "Play a batch first"]);
    home.run("report one.jsonl --out ./one.jsonl").expect(2, &["ends in .html"]);
    fs::rename(home.path("one.jsonl"), home.path("one.html")).unwrap();
    home.run("report one.html --out ./one.html").expect(2, &["would overwrite"]);
}

#[test]
fn a_report_picks_games_puts_failures_first_and_links_their_files() {
    let home = Home::new();
    home.write("shots/a b#.png", "");
    let game = |time: &str, batch: &str, outcome: &str| {
        let record = json!({
            "format": 1, "level": "10x10-hard", "puzzle_id": 776, "outcome": outcome, "seed": 5,
            "solver_flags": ["--epochs=4"], "site": "practice", "screenshot": "shots/a b#.png",
            "time": format!("{time}T01:00:00Z"), "batch": batch,
        });
        format!("{record}\n")
    };
    let games =
        [("2020-01-01", "a", "won"), ("2020-01-03", "b", "error"), ("2020-01-04", "b", "won")];
    home.write(
        "results.jsonl",
        games.map(|(time, batch, outcome)| game(time, batch, outcome)).concat(),
    );
    let page = |flags: &str| {
        home.run(&format!("report results.jsonl --out out/page.html {flags}")).expect(0, &[]);
        home.read("out/page.html").replace("&#x2f;", "/")
    };
    for (flags, headline) in [
        ("", "2 of 3"),
        ("--batch a", "1 of 1"),
        ("--batch last", "1 of 2"),
        ("--since 2020-01-04", "1 of 1"),
        ("--since 900y", "2 of 3"),
    ] {
        assert!(page(flags).contains(&format!("<h1>{headline} games won")), "{flags}");
    }
    let page = page("");
    let replay =
        "play --practice --size 10x10 --difficulty hard --id 776 --replay --seed 5 --epochs 4";
    let parts = [replay, "Games over time", "Wins by site", "Wins by level"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
    assert!(page.contains(r#"href="./../shots/a%20b%23.png""#));
    home.run("report --batch c").expect(2, &["batches are: b, a"]);
    home.run("report --since 1d").expect(0, &["is in that period"]);
    let page = home.read("report.html");
    for words in ["<h1>No games in this period", "days before that</b>, at 2020-01-04 01:00 UTC"] {
        assert!(page.contains(words), "{words}");
    }
}

#[test]
fn a_spreadsheet_has_times_in_utc_and_runs_no_text_of_the_site() {
    let home = Home::new();
    let game = |time: &str, message: &str| json!({ "format": 1, "level": "daily", "outcome": "won", "time": time, "message": message });
    let early = game("2020-01-02T06:00:00+07:00", "before the period");
    let late = game("2020-01-01T20:00:00-05:00", "\t=1+1, \"é\"\n@x");
    home.write("elsewhere.jsonl", format!("{early}\n{late}\n"));
    home.write("config.toml", "results = 'elsewhere.jsonl'");
    home.run("report --since 2020-01-02 --out games.csv").expect(0, &[]);
    let text = home.read("games.csv");
    let [headings, row] = text.lines().collect::<Vec<_>>()[..] else { panic!("{text}") };
    assert!(headings.starts_with("\u{feff}\"time_utc\",\"level\""), "{headings}");
    assert!(row.starts_with(r#""2020-01-02 01:00:00","daily""#), "{row}");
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
        let record = json!({ "format": 1, "level": "daily", "outcome": "won", "screenshot": path });
        home.write("night/results.jsonl", record.to_string());
        home.run("report night/results.jsonl").expect(0, &[]);
        let page = home.read("report.html").replace("&#x2f;", "/");
        assert!(page.contains(r#"href="./night/screenshots/a.png""#), "{path}");
    }
}

#[test]
fn a_results_file_cannot_steer_the_terminal() {
    let home = Home::new();
    let record = |seed| json!({ "format": 1, "level": "daily", "outcome": "won", "seed": seed, "batch": "\x1b[2J\u{9b}" });
    home.write(
        "results.jsonl",
        format!("{}\n{}\n", record(json!(1)), record(json!("\x1b]0;title\x07"))),
    );
    let output = home.run("report results.jsonl --batch none");
    assert!(!output.expect(2, &["line 2", "[2J"]).stderr.contains(['\x1b', '\x07', '\u{9b}']));
}

#[cfg(unix)]
#[test]
fn a_stream_without_end_is_refused() {
    Home::new().run("report /dev/zero").expect(2, &["16 MiB with no record"]);
}

#[test]
fn a_file_that_is_no_report_is_moved_aside_and_the_last_report_is_replaced() {
    let home = Home::new();
    home.write("results.jsonl", r#"{"format":1,"level":"daily","outcome":"won"}"#);
    home.write("report.html", "my page");
    home.run("report").expect(0, &["earlier"]);
    assert_eq!(home.run("report").expect(0, &[]).stderr, "");
    let earlier = std::fs::read_dir(home.path("earlier")).unwrap().next().unwrap().unwrap();
    assert_eq!(std::fs::read(earlier.path().join("report.html")).unwrap(), b"my page");
}
