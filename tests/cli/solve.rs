//! The `solve` subcommand.

use std::io::{Read, Write};
use std::process::Stdio;

use lightup_bot::{Board, Pos};
use serde_json::{Value, json};

use crate::common::{Home, eventually};

/// A board with one solution, which the three rules find.
const EASY: &str = "3x3:d4d";
/// The clue in its corner has only two neighbours.
const IMPOSSIBLE: &str = "2x2:3c";
/// The three rules say nothing about this board, and it has no solution.
const SUBTLY_IMPOSSIBLE: &str = "3x3:b1a1a1b";

fn solve(args: &[&str]) -> (i32, String) {
    let output = Home::new().run_with(&[&["solve"], args].concat(), b"");
    (output.status, output.stdout)
}

fn record(args: &[&str]) -> Value {
    serde_json::from_str(&solve(&[args, &["--json"]].concat()).1).unwrap()
}

#[test]
fn draws_the_answer_and_names_the_solver() {
    let (status, stdout) = solve(&[EASY]);
    assert_eq!(status, 0);
    assert!(stdout.starts_with(" . * .\n * 4 *\n . * .\n3x3 solved by rules"), "{stdout}");
}

#[test]
fn json_has_the_documented_fields() {
    let mut record = record(&[EASY, "--unique", "--seed", "7"]);
    assert!(record["solve_us"].take().is_u64());
    let expected = json!({
        "board": EASY, "status": "solved", "solved_by": "rules", "fell_back": false,
        "lamps": [[0, 1], [1, 0], [1, 2], [2, 1]], "evaluations": 0, "seed": 7, "solve_us": null,
        "unique": true, "fitness": null, "stop_reason": null,
    });
    assert_eq!(record, expected);
}

#[test]
fn shows_where_a_second_solution_differs() {
    let record = record(&["2x1:b", "--unique"]);
    let board: Board = "2x1:b".parse().unwrap();
    let second: Vec<Pos> = serde_json::from_value(record["second"].clone()).unwrap();
    assert_eq!((&record["unique"], board.check(&second)), (&json!(false), Ok(())));
    assert_ne!(record["second"], record["lamps"]);
    let stdout = solve(&["2x1:b", "--unique"]).1;
    assert!(stdout.ends_with(" + -\n") || stdout.ends_with(" - +\n"), "{stdout}");
}

#[test]
fn names_the_clue_that_cannot_be_met() {
    let (status, stdout) = solve(&[IMPOSSIBLE]);
    assert_eq!(status, 1);
    assert!(stdout.contains("unsolvable: the 3 at row 0, column 0"), "{stdout}");
    assert_eq!(record(&[IMPOSSIBLE])["contradiction"], json!([0, 0]));
    assert_eq!(record(&[IMPOSSIBLE])["fell_back"], false, "no wolf ran");
}

#[test]
fn giving_up_is_not_unsolvable() {
    assert_eq!(record(&[SUBTLY_IMPOSSIBLE, "--no-fallback"])["status"], "gave_up");
    let proved = record(&[SUBTLY_IMPOSSIBLE]);
    assert_eq!((&proved["status"], &proved["fell_back"]), (&json!("unsolvable"), &json!(true)));
}

#[test]
fn sums_up_several_boards() {
    let (status, stdout) = solve(&[EASY, IMPOSSIBLE, EASY]);
    assert_eq!(status, 1);
    assert!(stdout.ends_with("2 of 3 solved, 2 by rules; 1 unsolvable\n"), "{stdout}");
}

#[test]
fn draws_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    assert_eq!(solve(&[EASY, "--image", &path("answer.PNG")]).0, 0);
    let png = image::open(path("answer.PNG")).unwrap().into_rgb8();
    let centre = |row: u32, col: u32| png.get_pixel(22 + 40 * col, 22 + 40 * row).0;
    assert_eq!(png.dimensions(), (124, 124));
    assert_eq!([centre(0, 0), centre(0, 1)], [[0xff, 0xf3, 0xc4], [0xff, 0xb7, 0x03]]);

    solve(&[EASY, IMPOSSIBLE, "--image", &path("many.svg")]);
    let second = std::fs::read_to_string(path("many-2.svg")).unwrap();
    assert!(second.starts_with("<svg") && second.contains(r#"width="84""#), "{second}");

    assert_eq!(solve(&[EASY, "--image", &path("answer.jpg")]), (2, String::new()));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let home = Home::new();
    let mut command = home.command("solve -");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(format!("{EASY}\n").repeat(20_000).as_bytes()).unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_saved_is_status_1() {
    let home = Home::new();
    for line in ["solve 1x1:a", "solve 1x1:a --to id", "generate", "man", "game tictactoe --audit"]
    {
        let full = std::fs::File::create("/dev/full").unwrap();
        assert_eq!(
            home.command(line).stdout(full).output().unwrap().status.code(),
            Some(1),
            "{line}"
        );
    }
}

#[test]
fn a_time_limit_ends_any_solver_and_the_next_board_is_solved() {
    // The 0s leave more rows to light than columns to light them from, which is slow to prove.
    let boards = "..............0\n".repeat(14) + "\n" + EASY;
    for solver in lightup_core::SOLVERS.iter().map(|info| info.solver) {
        let solver = &solver.to_string();
        let args = ["solve", "-", "--json", "--time-limit", "0.1s", "--solver", solver];
        let records = Home::new().run_with(&args, boards.as_bytes()).expect(1, &[]).json();
        assert!(records[0]["status"] == "gave_up" && records[0]["stop_reason"] == "time_limit");
        assert_eq!(records[1]["status"], "solved");
    }
    let home = Home::new();
    home.write("slow.txt", boards);
    let unlimited = home.start("solve slow.txt --solver exact");
    eventually("the flag is named", || unlimited.log("err").contains("--time-limit"));
}

#[test]
fn a_setting_that_the_solver_does_not_use_gets_a_warning() {
    let home = Home::new();
    let output =
        home.run(&format!("solve {EASY} --solver ga --step classic --rank 0.5 --epochs 2"));
    output.expect(0, &["--step does nothing for --solver ga", "--rank does nothing"]);
    assert_eq!(output.stderr.lines().count(), 2);
}
