//! A win's screenshot, read back against its board.

use lightup_bot::{Board, Cell, Pos, SolveOptions, solve};
use serde_json::Value;

use crate::harness::{Home, Practice, in_both_browsers};
use crate::odd_site::OddSite;

in_both_browsers!(
    a_board_larger_than_the_window_is_shown_whole,
    a_date_with_no_text_beside_it_is_in_the_picture,
    a_picture_whose_text_is_covered_gets_a_warning
);

/// Finds the board in the screenshot, and compares a corner of each cell with the answer.
fn assert_picture_is_whole(home: &Home, record: &Value) {
    let frame = [0x56, 0x60, 0x8a];
    let green = [0x7e, 0xe2, 0xa0];
    let grey = [0xa3, 0xac, 0xce];
    let path = home.path(record["screenshot"].as_str().unwrap());
    let picture = image::open(path).unwrap().into_rgb8();
    let of_colour = |colour| picture.enumerate_pixels().filter(move |pixel| pixel.2.0 == colour);
    let left = of_colour(frame).map(|pixel| pixel.0).min().expect("there is no board") + 2;
    let top = of_colour(frame).map(|pixel| pixel.1).min().unwrap() + 2;
    let board: Board = record["board"].as_str().unwrap().parse().unwrap();
    let bottom = top + 18 * board.height() as u32;
    assert!(of_colour(green).any(|pixel| pixel.1 < top), "the verdict is not above the board");
    assert!(of_colour(grey).any(|pixel| pixel.1 > bottom), "the level is not below the board");

    let lamps = solve(&board, &SolveOptions::default()).lamps;
    for (row, col) in
        (0..board.height()).flat_map(|row| (0..board.width()).map(move |col| (row, col)))
    {
        let pos = Pos::from([row, col]);
        let colour = match board.get(pos) {
            _ if lamps.contains(&pos) => [0xff, 0xd4, 0x51],
            Some(Cell::White) => [0xff, 0xef, 0xb0],
            _ => [0x08, 0x0b, 0x16],
        };
        let shown = picture.get_pixel(left + 18 * col as u32 + 2, top + 18 * row as u32 + 15);
        assert_eq!(shown.0, colour, "at {pos}");
    }
}

fn a_board_larger_than_the_window_is_shown_whole(browser: &str) {
    for (quirks, flags) in [
        ("bottom-ad,rtl", "--size daily --window 520x600"),
        ("french", "--size monthly --window 1366x768"),
    ] {
        let home = Home::new();
        let site = Practice::start(&home, &format!("--quirk {quirks}"));
        let flags = format!("{flags} --input script --browser {browser} --base-url {}", site.url);
        let output = home.run(&format!("play --json {flags}"));
        assert_picture_is_whole(&home, &output.expect(0, &[]).json()[0]);
        assert_eq!(output.stderr, "");
        site.assert_polite_wins(1);
    }
}

#[test]
fn a_picture_that_cannot_be_finished_is_the_window_and_gets_a_warning() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk ad-on-result");
    let output = home.run(&format!("play --json --window 1000x700 --base-url {}", site.url));
    let record = &output.expect(0, &["shows only the window as it is", "iframe"]).json()[0];
    let picture = image::open(home.path(record["screenshot"].as_str().unwrap())).unwrap();
    assert_eq!((picture.width(), picture.height()), (1000, 700));
    site.assert_polite_wins(1);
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

fn a_date_with_no_text_beside_it_is_in_the_picture(browser: &str) {
    let home = Home::new();
    // The list gets the line's grey, which is what the check looks for below the board.
    let site = OddSite::with_script(
        &home,
        "const dates = document.querySelector('[name=date]');
        dates.parentElement.replaceChildren(dates);
        dates.style.cssText = 'margin-top: 30px; border-color: var(--faint)';",
    );
    let flags = format!("--size monthly --browser {browser} --base-url {}", site.address);
    let output = home.run(&format!("play --json {flags}"));
    assert_picture_is_whole(&home, &output.expect(0, &[]).json()[0]);
}

fn a_picture_whose_text_is_covered_gets_a_warning(browser: &str) {
    // The first banner lets the pointer through and has words of its own, and the second covers
    // only the end of its line.
    for (covered, banner, lack) in [
        ("#ajaxResponse", "inset: 0; pointer-events: none", "lacks the verdict"),
        (".puzzleInfo", "inset: 0 0 0 50%", "lacks the line that names the puzzle"),
    ] {
        let home = Home::new();
        let script = format!(
            "const covered = document.querySelector('{covered}');
            covered.style.position = 'relative';
            const style = 'position: absolute; {banner}; background: #c33; color: #000';
            if (isResult) add(`<div style='${{style}}'>Two for the price of one, only today`, covered);"
        );
        let site = OddSite::with_script(&home, &script);
        let output = home.run(&format!("play --browser {browser} --base-url {}", site.address));
        output.expect(0, &["warning: the screenshot", lack, "covers it"]);
        site.practice.assert_polite_wins(1);
    }
}
