//! Pasted addresses, earlier dates, `doctor --site`, and screenshots of unusual pages.

use crate::harness::{Home, Practice, in_both_browsers};

in_both_browsers!(asks_for_a_puzzle_as_the_site_does);

fn asks_for_a_puzzle_as_the_site_does(browser: &str) {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk post-only,half-played");
    home.write("config.toml", "practice = true\nsize = 25");
    // The base64 of `3:5,143,742`.
    let address = format!("{}?e=Mzo1LDE0Myw3NDI=", site.url);
    let output = home.run(&format!("play --json --input script --browser {browser} {address}"));
    let record = &output.expect(0, &[]).json()[0];
    assert_eq!((&record["level"], &record["puzzle_id"]), (&"10x10-easy".into(), &5_143_742.into()));
    site.assert_polite_wins(1);
}

#[test]
fn plays_an_earlier_date_and_lists_those_on_offer() {
    let home = Home::new();
    let play = "play --practice --json --input script --keep-screenshots none --size daily --date";
    let refusal = home.run(&format!("{play} 2001-01-01"));
    let (_, dates) =
        refusal.expect(2, &["no daily puzzle of 2001-01-01"]).stderr.split_once("are: ").unwrap();
    let date = dates.split(", ").nth(3).unwrap();
    assert_eq!(home.run(&format!("{play} {date}")).expect(0, &[]).json()[0]["date"], date);
}

#[test]
fn the_doctor_checks_a_site_and_plays_nothing() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk consent");
    for (size, fact) in [("7", "puzzle ID"), ("daily", "date button")] {
        home.run(&format!("doctor --site --size {size} --base-url {}", site.url))
            .expect(0, &["robot field", "pointer", fact]);
    }
    site.assert_polite_wins(0);
    let site = Practice::start(&home, "--quirk redesign");
    home.run(&format!("doctor --site --base-url {}", site.url))
        .expect(1, &["FAIL  cells", "ok    Done"]);
    home.run("doctor --site").expect(3, &["cannot be reached"]);
}

/// A board pieced together in a small window has the same grid as one taken whole.
#[cfg(target_os = "linux")]
#[test]
fn a_screenshot_has_no_seam_at_a_scale_of_one_and_a_quarter() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::new();
    let chrome = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|it| which::which(it).ok());
    let script =
        format!("#!/bin/sh\nexec {:?} --force-device-scale-factor=1.25 \"$@\"\n", chrome.unwrap());
    home.write("chrome", script);
    std::fs::set_permissions(home.path("chrome"), PermissionsExt::from_mode(0o755)).unwrap();
    let [small, large] = ["701x503", "1301x1103"].map(|window| {
        let flags = format!("--input script --json --browser-path ./chrome --window {window}");
        let record =
            &home.run(&format!("play --practice --size monthly {flags}")).expect(0, &[]).json()[0];
        let picture =
            image::open(home.path(record["screenshot"].as_str().unwrap())).unwrap().into_rgb8();
        // The columns and the rows that are mostly grid line.
        let lines = picture.enumerate_pixels().filter(|pixel| pixel.2.0 == [0x56, 0x60, 0x8a]);
        let mut counts = [[0; 2000]; 2];
        for (x, y, _) in lines {
            counts[0][x as usize] += 1;
            counts[1][y as usize] += 1;
        }
        counts.map(|counts| (0..2000).filter(|&at| counts[at] > 800).collect::<Vec<usize>>())
    });
    for (small, large) in small.iter().zip(&large) {
        let span = |lines: &[usize]| lines[lines.len() - 1] - lines[0];
        assert!(
            span(large) >= 900 && span(small).abs_diff(span(large)) <= 1,
            "{small:?} {large:?}"
        );
        let cells = small.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 2);
        assert!(
            cells.clone().count() >= 40 && cells.clone().all(|gap| (21..=23).contains(&gap)),
            "{small:?}"
        );
    }
}
