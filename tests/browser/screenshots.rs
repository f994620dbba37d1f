//! Tests of the screenshot that the bot saves after a win. They check its pixels against the board.
//!
//! `--quirk` makes the practice site misbehave in a named way, and `OddSite` adds the test's script
//! to every page. `expect(status, texts)` checks the bot's exit status and its output.

use image::{Rgb, RgbImage};
use lightup_bot::{Board, Cell, SolveOptions, solve};
use serde_json::Value;

use crate::harness::{Home, Practice, in_both_browsers};
use crate::odd_site::OddSite;

in_both_browsers!(
    a_board_larger_than_the_window_is_shown_whole,
    a_date_with_no_text_beside_it_is_in_the_screenshot,
    a_screenshot_whose_text_is_covered_gets_a_warning
);

// The practice site's colours.
const GRID_LINE: Rgb<u8> = Rgb([0x56, 0x60, 0x8a]);
const VERDICT_TEXT: Rgb<u8> = Rgb([0x7e, 0xe2, 0xa0]);
const LEVEL_TEXT: Rgb<u8> = Rgb([0xa3, 0xac, 0xce]);
const LAMP_CELL: Rgb<u8> = Rgb([0xff, 0xd4, 0x51]);
const LIT_CELL: Rgb<u8> = Rgb([0xff, 0xef, 0xb0]);
const BLACK_CELL: Rgb<u8> = Rgb([0x08, 0x0b, 0x16]);

/// The distance from one cell to the next, in pixels.
const CELL_PITCH: u32 = 18;
/// The width of the outline around the board, which has the colour of the grid lines.
const OUTLINE_WIDTH: u32 = 2;

/// The position of a pixel in a screenshot.
struct Point {
    x: u32,
    y: u32,
}

/// Loads the screenshot that a game's record names.
fn screenshot_of(home: &Home, record: &Value) -> RgbImage {
    let path = home.path(record["screenshot"].as_str().unwrap());
    image::open(path).unwrap().into_rgb8()
}

/// Returns the position of every pixel that has exactly this colour.
fn pixels_with(colour: Rgb<u8>, screenshot: &RgbImage) -> Vec<Point> {
    let matching = screenshot.enumerate_pixels().filter(|(_, _, pixel)| **pixel == colour);
    matching.map(|(x, y, _)| Point { x, y }).collect()
}

/// Checks that a game's screenshot shows the verdict, then the solved board, and then the level.
fn assert_screenshot_is_complete(home: &Home, record: &Value) {
    let screenshot = screenshot_of(home, record);
    let board: Board = record["board"].as_str().unwrap().parse().unwrap();
    let grid = pixels_with(GRID_LINE, &screenshot);
    let left = grid.iter().map(|point| point.x).min().expect("there is no board") + OUTLINE_WIDTH;
    let top = grid.iter().map(|point| point.y).min().unwrap() + OUTLINE_WIDTH;
    let bottom = top + CELL_PITCH * board.height() as u32;

    let verdict = pixels_with(VERDICT_TEXT, &screenshot);
    assert!(verdict.iter().any(|point| point.y < top), "the verdict is not above the board");
    let level = pixels_with(LEVEL_TEXT, &screenshot);
    assert!(level.iter().any(|point| point.y > bottom), "the level is not below the board");

    let lamps = solve(&board, &SolveOptions::default()).lamps;
    for (pos, cell) in board.iter() {
        let expected = if lamps.contains(&pos) {
            LAMP_CELL
        } else if cell == Cell::White {
            LIT_CELL
        } else {
            BLACK_CELL
        };
        // Look at the cell's bottom left corner, which no digit or lamp covers.
        let x = left + CELL_PITCH * pos.col as u32 + 2;
        let y = top + CELL_PITCH * pos.row as u32 + 15;
        assert_eq!(*screenshot.get_pixel(x, y), expected, "at {pos}");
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
        assert_screenshot_is_complete(&home, &output.expect(0, &[]).json()[0]);
        assert_eq!(output.stderr, "");
        site.assert_polite_wins(1);
    }
}

#[test]
fn if_an_advert_covers_the_result_the_plain_window_is_saved_with_a_warning() {
    let home = Home::new();
    let site = Practice::start(&home, "--quirk ad-on-result");
    let output = home.run(&format!("play --json --window 1000x700 --base-url {}", site.url));
    let record = &output.expect(0, &["shows only the window as it is", "iframe"]).json()[0];
    assert_eq!(screenshot_of(&home, record).dimensions(), (1000, 700));
    site.assert_polite_wins(1);
}

/// The positions of the grid lines in a screenshot of a large board, in ascending order. A line
/// that is several pixels thick has several positions.
#[cfg(target_os = "linux")]
struct GridLines {
    /// The x of each vertical line.
    vertical: Vec<usize>,
    /// The y of each horizontal line.
    horizontal: Vec<usize>,
}

#[cfg(target_os = "linux")]
impl GridLines {
    /// Finds the columns and rows of pixels that have the grid's colour over most of their length.
    fn find(screenshot: &RgbImage) -> Self {
        const MIN_LINE_LENGTH: usize = 800;
        let mut count_by_x = vec![0; screenshot.width() as usize];
        let mut count_by_y = vec![0; screenshot.height() as usize];
        for point in pixels_with(GRID_LINE, screenshot) {
            count_by_x[point.x as usize] += 1;
            count_by_y[point.y as usize] += 1;
        }
        let lines = |counts: &[usize]| -> Vec<usize> {
            (0..counts.len()).filter(|&position| counts[position] > MIN_LINE_LENGTH).collect()
        };
        Self { vertical: lines(&count_by_x), horizontal: lines(&count_by_y) }
    }
}

/// Checks the grid lines of a stitched screenshot, in one direction, against those of a screenshot
/// from a large window. The board is the monthly, which is at least 40 cells long, at a scale of
/// 1.25.
#[cfg(target_os = "linux")]
fn assert_no_seam(stitched: &[usize], reference: &[usize]) {
    // The board has the same length in both screenshots.
    let length = |lines: &[usize]| lines[lines.len() - 1] - lines[0];
    assert!(length(reference) >= 900, "{reference:?}");
    assert!(length(stitched).abs_diff(length(reference)) <= 1, "{stitched:?} {reference:?}");

    // Every cell is about 18 * 1.25 = 22.5 pixels long. A gap of 1 or 2 is within one thick line.
    let gaps = stitched.windows(2).map(|pair| pair[1] - pair[0]);
    let cell_lengths: Vec<usize> = gaps.filter(|&gap| gap > 2).collect();
    assert!(cell_lengths.len() >= 40, "{stitched:?}");
    assert!(cell_lengths.iter().all(|length| (21..=23).contains(length)), "{stitched:?}");
}

/// In a small window, the bot stitches the screenshot together from parts. At a fractional display
/// scale, a rounding error would add or drop pixels where two parts meet.
#[cfg(target_os = "linux")]
#[test]
fn a_screenshot_has_no_seam_at_a_scale_of_one_and_a_quarter() {
    let home = Home::new();
    let chrome = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok())
        .unwrap();
    home.script("chrome", &format!(r#"exec {chrome:?} --force-device-scale-factor=1.25 "$@""#));

    let grid_lines_in_window = |size: &str| {
        let flags = format!("--input script --json --browser-path ./chrome --window {size}");
        let output = home.run(&format!("play --practice --size monthly {flags}"));
        let record = &output.expect(0, &[]).json()[0];
        GridLines::find(&screenshot_of(&home, record))
    };
    let stitched = grid_lines_in_window("701x503");
    let reference = grid_lines_in_window("1301x1103");
    assert_no_seam(&stitched.vertical, &reference.vertical);
    assert_no_seam(&stitched.horizontal, &reference.horizontal);
}

fn a_date_with_no_text_beside_it_is_in_the_screenshot(browser: &str) {
    let home = Home::new();
    // The script removes the text around the list of dates. It gives the list a border in the
    // colour `LEVEL_TEXT`, which is what `assert_screenshot_is_complete` looks for below the board.
    let site = OddSite::with_script(
        &home,
        "const dates = document.querySelector('[name=date]');
        dates.parentElement.replaceChildren(dates);
        dates.style.cssText = 'margin-top: 30px; border-color: var(--faint)';",
    );
    let flags = format!("--size monthly --browser {browser} --base-url {}", site.address);
    let output = home.run(&format!("play --json {flags}"));
    assert_screenshot_is_complete(&home, &output.expect(0, &[]).json()[0]);
}

fn a_screenshot_whose_text_is_covered_gets_a_warning(browser: &str) {
    // Each case puts a red banner with its own text over one text of the result page. The first
    // banner lets the pointer through, so only pixels can reveal it. The second covers just half of
    // its line.
    for (covered, banner, warning) in [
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
        output.expect(0, &["warning: the screenshot", warning, "covers it"]);
        site.practice.assert_polite_wins(1);
    }
}
