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
fn what_is_no_results_file_is_refused() {
    let home = Home::new();
    fs::write(home.path("notes.txt"), "my notes").unwrap();
    fs::write(home.path("one.jsonl"), r#"{"format":1,"level":"daily","outcome":"won"}"#).unwrap();
    home.run("report notes.txt").expect(2, &["line 1", "one JSON object a line"]);
    home.run("report missing.jsonl").expect(2, &["missing.jsonl"]);
    home.run("report one.jsonl --out ./one.jsonl").expect(2, &["ends in .html"]);
    fs::rename(home.path("one.jsonl"), home.path("one.html")).unwrap();
    home.run("report one.html --out ./one.html").expect(2, &["would overwrite"]);
}
