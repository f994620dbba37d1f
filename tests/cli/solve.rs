//! Tests of the `solve` command.
//!
//! The boards are written as game IDs, such as `3x3:d4d`. Exit status 0 means that every board was
//! solved, 1 that one was not or that the output failed, and 2 that the input was invalid.

use std::io::{Read, Write};
use std::process::Stdio;

use lightup_bot::{Board, Pos};
use serde_json::{Value, json};

use crate::common::{Home, Output, eventually};

/// This board has a 4 in its centre, so the rules of preprocessing find its only solution.
const EASY: &str = "3x3:d4d";
/// This board has a 3 in its top left corner, where a cell has only two neighbours.
const IMPOSSIBLE: &str = "2x2:3c";
/// This board has no solution, but the rules of preprocessing do not notice that.
const SUBTLY_IMPOSSIBLE: &str = "3x3:b1a1a1b";
/// This board is two white cells side by side, and either may hold the lamp.
const AMBIGUOUS: &str = "2x1:b";

/// Runs `solve` with these arguments.
fn solve(args: &[&str]) -> Output {
    Home::new().run_with(&[&["solve"], args].concat(), b"")
}

/// Runs `solve --json` on one board, and returns the object that it prints.
fn solve_as_json(args: &[&str]) -> Value {
    let output = solve(&[args, &["--json"]].concat());
    serde_json::from_str(&output.stdout).unwrap()
}

#[test]
fn draws_the_answer_and_names_the_solver() {
    let Output { status, stdout, .. } = solve(&[EASY]);
    assert_eq!(status, 0);
    assert!(stdout.starts_with(" . * .\n * 4 *\n . * .\n3x3 solved by rules"), "{stdout}");
}

#[test]
fn json_has_the_documented_fields() {
    let mut result = solve_as_json(&[EASY, "--unique", "--seed", "7"]);
    // The time varies, so it is checked separately. `take` leaves a null in its place.
    assert!(result["solve_us"].take().is_u64());
    let expected = json!({
        "board": EASY, "status": "solved", "solved_by": "rules", "fell_back": false,
        "lamps": [[0, 1], [1, 0], [1, 2], [2, 1]], "evaluations": 0, "seed": 7, "solve_us": null,
        "unique": true, "fitness": null, "stop_reason": null,
    });
    assert_eq!(result, expected);
}

#[test]
fn json_includes_a_valid_second_solution() {
    let result = solve_as_json(&[AMBIGUOUS, "--unique"]);
    assert_eq!(result["unique"], false);
    assert_ne!(result["second"], result["lamps"]);

    let board: Board = AMBIGUOUS.parse().unwrap();
    let second: Vec<Pos> = serde_json::from_value(result["second"].clone()).unwrap();
    assert_eq!(board.check(&second), Ok(()));
}

#[test]
fn shows_where_a_second_solution_differs() {
    // The second solution adds a lamp (+) on one cell, and removes the lamp (-) from the other.
    let stdout = solve(&[AMBIGUOUS, "--unique"]).stdout;
    assert!(stdout.ends_with(" + -\n") || stdout.ends_with(" - +\n"), "{stdout}");
}

#[test]
fn names_the_clue_that_cannot_be_met() {
    let Output { status, stdout, .. } = solve(&[IMPOSSIBLE]);
    assert_eq!(status, 1);
    assert!(stdout.contains("unsolvable: the 3 at row 0, column 0"), "{stdout}");

    let result = solve_as_json(&[IMPOSSIBLE]);
    assert_eq!(result["contradiction"], json!([0, 0]));
    assert_eq!(result["fell_back"], false, "no search ran, so none gave up");
}

#[test]
fn only_the_exact_solver_can_declare_a_board_unsolvable_after_a_search() {
    let without_exact = solve_as_json(&[SUBTLY_IMPOSSIBLE, "--no-fallback"]);
    assert_eq!(without_exact["status"], "gave_up");

    let with_exact = solve_as_json(&[SUBTLY_IMPOSSIBLE]);
    assert_eq!(with_exact["status"], "unsolvable");
    assert_eq!(with_exact["fell_back"], true);
}

#[test]
fn several_boards_end_with_a_summary() {
    let Output { status, stdout, .. } = solve(&[EASY, IMPOSSIBLE, EASY]);
    assert_eq!(status, 1);
    assert!(stdout.ends_with("2 of 3 solved, 2 by rules; 1 unsolvable\n"), "{stdout}");
}

/// The side of a cell in an image, in pixels.
const CELL: u32 = 40;
/// The margin on each side of an image, in pixels.
const MARGIN: u32 = 2;

#[test]
fn a_png_image_shows_the_lamps_and_their_light() {
    const PALE_YELLOW: [u8; 3] = [0xff, 0xf3, 0xc4];
    const AMBER: [u8; 3] = [0xff, 0xb7, 0x03];

    let home = Home::new();
    let path = home.path("answer.PNG");
    assert_eq!(solve(&[EASY, "--image", path.to_str().unwrap()]).status, 0);

    let png = image::open(path).unwrap().into_rgb8();
    let side = 3 * CELL + 2 * MARGIN;
    assert_eq!(png.dimensions(), (side, side));

    let centre_of = |index: u32| MARGIN + index * CELL + CELL / 2;
    let colour_at = |row, col| png.get_pixel(centre_of(col), centre_of(row)).0;
    assert_eq!(colour_at(0, 0), PALE_YELLOW, "the corner is lit");
    assert_eq!(colour_at(0, 1), AMBER, "the cell above the 4 has a lamp");
}

#[test]
fn several_boards_get_numbered_images() {
    let home = Home::new();
    solve(&[EASY, IMPOSSIBLE, "--image", home.path("many.svg").to_str().unwrap()]);

    // The width shows that the second image is of the second board, which is two cells wide.
    let second = std::fs::read_to_string(home.path("many-2.svg")).unwrap();
    let width = 2 * CELL + 2 * MARGIN;
    assert!(second.starts_with("<svg"), "{second}");
    assert!(second.contains(&format!(r#"width="{width}""#)), "{second}");
}

#[test]
fn an_unknown_image_format_is_refused_before_anything_is_solved() {
    let home = Home::new();
    let output = solve(&[EASY, "--image", home.path("answer.jpg").to_str().unwrap()]);
    assert_eq!(output.status, 2);
    assert_eq!(output.stdout, "");
}

#[test]
fn the_command_exits_quietly_when_its_output_pipe_is_closed() {
    let home = Home::new();
    let mut command = home.command("solve -");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();

    // These boards produce far more output than a pipe can buffer.
    let boards = format!("{EASY}\n").repeat(20_000);
    child.stdin.take().unwrap().write_all(boards.as_bytes()).unwrap();

    // Read one byte and then close the pipe, as `head` would.
    let mut stdout = child.stdout.take().unwrap();
    stdout.read_exact(&mut [0]).unwrap();
    drop(stdout);

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_command_exits_with_status_1_if_its_output_cannot_be_written() {
    let home = Home::new();
    let commands =
        ["solve 1x1:a", "solve 1x1:a --to id", "generate", "man", "game tictactoe --audit"];
    for command in commands {
        // Every write to this device fails as if the disk were full.
        let full_disk = std::fs::File::create("/dev/full").unwrap();
        let output = home.command(command).stdout(full_disk).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}");
    }
}

/// Returns a board that no solver finishes quickly, followed by an easy one.
///
/// On the first board, the 0s forbid lamps in the last white column. Each of the 14 rows then needs
/// a lamp in one of only 13 columns. That is impossible, but very slow to prove.
fn slow_board_and_easy_board() -> String {
    let slow_board = "..............0\n".repeat(14);
    format!("{slow_board}\n{EASY}")
}

#[test]
fn a_time_limit_stops_any_solver_and_the_next_board_is_still_solved() {
    let boards = slow_board_and_easy_board();
    for info in lightup_core::SOLVERS {
        let solver = info.solver.to_string();
        let args = ["solve", "-", "--json", "--time-limit", "0.1s", "--solver", &solver];
        let results = Home::new().run_with(&args, boards.as_bytes()).expect(1, &[]).json();
        assert_eq!(results[0]["status"], "gave_up", "{solver}");
        assert_eq!(results[0]["stop_reason"], "time_limit", "{solver}");
        assert_eq!(results[1]["status"], "solved", "{solver}");
    }
}

#[test]
fn a_slow_board_without_a_time_limit_gets_a_hint_to_set_one() {
    let home = Home::new();
    home.write("slow.txt", slow_board_and_easy_board());
    let solving = home.start("solve slow.txt --solver exact");
    eventually("the hint is printed", || solving.stderr().contains("--time-limit"));
}

#[test]
fn a_setting_that_the_solver_does_not_use_gets_a_warning() {
    let home = Home::new();
    let output =
        home.run(&format!("solve {EASY} --solver ga --step classic --rank 0.5 --epochs 2"));
    output.expect(0, &["--step does nothing for --solver ga", "--rank does nothing"]);
    assert_eq!(output.stderr.lines().count(), 2, "ga uses --epochs, so that gets no warning");
}
