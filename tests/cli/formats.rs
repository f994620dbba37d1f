//! Tests that the command line reads boards in every format, and explains what it cannot read.
//!
//! Most tests convert their input to a game ID, which is a board written as one short string. For
//! example, `3x2:b1Bb` is 3 cells wide and 2 tall. After the colon, `a` to `z` are runs of 1 to 26
//! white cells, `B` is a wall, and a digit is a clue. Exit status 2 means that some input was
//! invalid.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Home, Output};

/// The game ID of the board that every file in `tests/samples/same` holds, as the program prints
/// it.
const SAMPLE_ID: &str = "5x3:b1bBe2b0\n";

/// Returns the path of a file or a folder in `tests/samples`.
fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

/// Runs `lightup-bot solve SOURCE FLAGS...` with the given standard input.
fn solve(source: impl AsRef<Path>, flags: &[&str], stdin: &[u8]) -> Output {
    let args = [&["solve", source.as_ref().to_str().unwrap()], flags].concat();
    Home::new().run_with(&args, stdin)
}

/// Converts the boards in a file, in a folder, or in the argument itself, to game IDs.
fn to_id(source: impl AsRef<Path>) -> Output {
    solve(source, &["--to", "id"], b"")
}

/// Converts the boards in `input` to game IDs, passing them on standard input.
fn stdin_to_id(input: impl AsRef<[u8]>) -> Output {
    solve("-", &["--to", "id"], input.as_ref())
}

/// Asserts that the program succeeded, printed the sample board's ID, and gave no warning. `input`
/// names the case if the assertion fails.
#[track_caller]
fn assert_prints_sample_id(output: &Output, input: &str) {
    assert_eq!(output.stderr, "", "{input}");
    assert_eq!(output.stdout, SAMPLE_ID, "{input}");
    assert_eq!(output.status, 0, "{input}");
}

/// Asserts that the program exited with status 2, and that its standard error contains `message`.
#[track_caller]
fn assert_rejected(output: &Output, message: &str) {
    assert_eq!(output.status, 2, "{}", output.stderr);
    assert!(output.stderr.contains(message), "no {message:?} in: {}", output.stderr);
}

#[test]
fn the_same_board_is_read_from_every_format() {
    let folder = sample("same");
    let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|file| file.unwrap().path()).collect();
    for file in &files {
        let output = stdin_to_id(fs::read(file).unwrap());
        assert_prints_sample_id(&output, file.to_str().unwrap());
    }

    // Naming the folder reads all of its files.
    assert_eq!(to_id(&folder).stdout, SAMPLE_ID.repeat(files.len()));
}

#[test]
fn each_error_names_its_file_and_its_cause() {
    for (file, cause) in [
        ("ambiguous.txt", "mixes `.` and `-`"),
        ("coordinates.txt", "list of coordinates"),
        ("deep.pkl", "more than 3 deep"),
        ("empty.txt", "it is empty"),
        ("half-solved.txt", "--white=x if it is a cross on a white cell, or --wall=x"),
        ("huge.txt", "1 to 500 cells a side"),
        ("long-id.txt", "more cells than fit 2x2"),
        ("missing.txt", "no such file"),
        ("no-board.html", "holds no Light Up board"),
        ("object.pkl", "data only"),
        ("other-puzzle.txt", "\"slither\" puzzle"),
        ("ragged.txt", "line 2: this row has 2 cells"),
        ("seed.txt", "random seed"),
        ("cut-array.json", "not closed"),
        ("pairs.txt", "list of coordinates"),
        ("puzzle-id.txt", "play --id"),
        ("site.txt", "play ADDRESS"),
        ("symbols.txt", "white ones with --white and the walls with --wall"),
        ("task.txt", "put its size in front"),
        ("variant.pzprv3", "variant rules"),
        ("wrong-size.txt", "the size says 9 by 9"),
        ("variant.txt", "variant rules"),
    ] {
        let output = to_id(sample("refused").join(file));
        assert_rejected(&output, cause);
        assert!(output.stderr.contains(file), "{}", output.stderr);
        assert_eq!(output.stdout, "", "{file}");
    }
}

#[test]
fn the_format_flag_decides_whether_a_dash_is_white_or_a_wall() {
    let file = sample("refused/ambiguous.txt");
    let read_as = |format| solve(&file, &["--to", "id", "--format", format], b"").stdout;
    // The second cell is a `-`. It is white in the format `grid`, and a wall (`B`) in `pzprv3`.
    assert_eq!(read_as("grid"), "3x2:c1b\n");
    assert_eq!(read_as("pzprv3"), "3x2:aBa1b\n");
}

#[test]
fn the_white_and_wall_flags_add_symbols_and_override_the_usual_ones() {
    for (text, flags) in [
        ("ee1ee\nkeeee\ne2ee0\n", "--white=e --wall=k"),
        ("-1,-1,1,-1,-1\n9,-1,-1,-1,-1\n-1,2,-1,-1,0\n", "--white -1 --wall 9"),
        ("x*1x.\n#x.*.\n*2*x0\n", "--white=x"),
        ("x.1o.\n-....\n.2..0\n", "--white=xo --wall=-"),
    ] {
        let flags: Vec<_> = flags.split(' ').chain(["--to", "id"]).collect();
        assert_prints_sample_id(&solve("-", &flags, text.as_bytes()), text);
    }
}

#[test]
fn a_long_board_of_one_row_gets_a_warning() {
    assert!(stdin_to_id("..1..#.....2..0\n").stderr.contains("has one row"));
}

#[test]
fn a_link_that_would_end_in_a_dot_gets_a_slash_after_it() {
    // Chat programs drop a dot at the end of a link, and here the dot is a wall.
    assert!(solve("3x3:d2cB", &["--to", "link"], b"").stdout.ends_with("/jcg./\n"));
}

#[test]
fn collect_refuses_to_append_to_a_file_that_is_not_plain_grids() {
    let other_formats =
        ["protocol-0.pkl", "array.json", "game-id.txt", "pzprv3.txt", "sections.txt", "digits.tsv"];
    let mut contents =
        other_formats.map(|name| fs::read(sample("same").join(name)).unwrap()).to_vec();
    // This file ends with a size, which would apply to a grid that is appended after it.
    contents.push(b"..\n..\n\n9 9\n".to_vec());
    // This file is a grid in UTF-16.
    contents.push(b".\0.\0\n\0.\0.\0".to_vec());

    let home = Home::new();
    for content in contents {
        home.write("boards", &content);
        home.run("collect --practice --count 1 --out boards").expect(2, &["nothing is added"]);
        assert_eq!(fs::read(home.path("boards")).unwrap(), content);
    }
}

#[test]
fn each_output_format_can_be_passed_back_as_an_argument() {
    for format in ["grid", "id", "link"] {
        let written = solve(SAMPLE_ID.trim(), &["--to", format], b"").stdout;
        assert_eq!(to_id(written.trim()).stdout, SAMPLE_ID, "{written}");
    }
}

#[test]
fn a_pzprv3_file_of_any_version_is_read_as_an_argument() {
    for marker in ["pzprv3", "pzprv3.1", " pzprv3"] {
        let argument = format!("{marker}/lightup/2/2/. ./. 1");
        assert_eq!(to_id(argument).stdout, "2x2:c1\n", "{marker}");
    }
}

#[test]
fn a_bad_board_is_reported_with_its_line_and_the_others_are_read() {
    // The input has a valid grid, a grid with a `?`, a game ID, and a URL that is one cell short.
    let output = stdin_to_id("..\n.#\n\n..\n.?\n\n1x1:a\nakari/2/1/g\n");
    assert_eq!(output.stdout, "2x2:cB\n1x1:a\n2x1:b\n");
    assert_rejected(&output, "line 5: '?' is not a valid cell");
    assert!(output.stderr.contains("line 8: the board stops short"), "{}", output.stderr);
}

#[test]
fn a_file_over_the_size_limit_is_rejected() {
    const MIB: u64 = 1024 * 1024;
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(64 * MIB + 1).unwrap();
    assert_rejected(&to_id(file.path()), "limit of 64 MiB");
}

#[test]
fn a_page_that_is_nested_too_deeply_is_rejected() {
    let page = "<div>".repeat(100_000) + "</div>";
    assert_rejected(&stdin_to_id(page), "5000 tags deep");
}

#[test]
fn an_error_quotes_the_input_without_its_terminal_escape_codes() {
    // If it were printed, `ESC [2J` would clear the screen.
    let output = stdin_to_id("\x1b[2Jhello\n");
    assert_rejected(&output, "hello");
    assert!(!output.stderr.contains('\x1b'), "{}", output.stderr);
}

#[test]
fn a_grid_with_an_impossible_clue_is_converted_with_a_warning_about_its_symbols() {
    // If `B` is a wall, the clue 2 has no white cell beside it.
    let output = stdin_to_id("_ B\nB 2\n");
    assert_eq!(output.status, 0);
    assert_eq!(output.stdout, "2x2:aBB2\n");
    assert!(output.stderr.contains("'B' as walls"), "{}", output.stderr);
    assert!(output.stderr.contains("--white"), "{}", output.stderr);
}

#[test]
fn the_error_for_xml_says_that_it_is_xml() {
    assert!(stdin_to_id("<board><row>..1</row></board>").stderr.contains("this is XML"));
}

/// The game ID of the first board in every file in `tests/samples/several`.
const FIRST_OF_SEVERAL: &str = "3x2:b1Bb";

#[test]
fn both_boards_are_read_from_a_file_that_has_two() {
    for (file, second_id) in [
        ("array-and-pzprv3.txt", "3x2:a1d"),
        ("array-of-one-row.json", "3x1:0b"),
        ("digits-with-numbers.txt", "3x2:a1d"),
        ("grid-like-numbers.txt", "2x3:B11a0B"),
        ("id-and-sections.txt", "3x2:a1d"),
        ("id-with-label.txt", "3x2:a1d"),
        ("levels-without-blank-lines.txt", "3x2:a1d"),
        ("list-of-ids.json", "3x2:a1d"),
        ("pzprv3-with-number.txt", "3x2:a1d"),
        ("ruled-line.txt", "3x2:a1d"),
    ] {
        let output = to_id(sample("several").join(file));
        assert_eq!(output.stdout, format!("{FIRST_OF_SEVERAL}\n{second_id}\n"), "{file}");
        assert_eq!(output.status, 0, "{file}");
    }
}

#[test]
fn a_mistyped_grid_after_an_array_is_reported_with_its_line() {
    let output = to_id(sample("several/array-and-mistyped-grid.txt"));
    assert_eq!(output.stdout, format!("{FIRST_OF_SEVERAL}\n"));
    assert_rejected(&output, "line 4: '?' is not a valid cell");
}

#[test]
fn a_first_row_that_may_be_a_titles_underline_is_rejected_until_a_format_is_given() {
    let file = sample("ambiguous/underline.txt");
    assert_rejected(&to_id(&file), "line 2: this may be a row or the title's");

    let with_format = solve(&file, &["--to", "id", "--format", "grid"], b"");
    assert_eq!(with_format.stdout, "5x4:g1bBe2b0\n");
}

#[test]
fn every_command_that_reads_text_says_so_when_it_is_given_a_binary_file() {
    let home = Home::new();
    home.write("picture", include_bytes!("../../docs/screenshot.png"));
    for command in ["solve", "game wordsearch", "game katla --words", "solve 1x1:a --config"] {
        home.run(&format!("{command} picture")).expect(2, &["picture: it is not text"]);
    }
}
