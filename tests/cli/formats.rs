//! Boards in every form, through the command line.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::Home;

/// The board of every file in `samples/same`.
const ID: &str = "5x3:b1bBe2b0\n";

fn samples(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(folder)
}

/// The exit status, standard output and standard error of `solve`.
fn convert(source: impl AsRef<Path>, flags: &[&str], stdin: &[u8]) -> (i32, String, String) {
    let args = [&["solve", source.as_ref().to_str().unwrap()], flags].concat();
    let output = Home::new().run_with(&args, stdin);
    (output.status, output.stdout, output.stderr)
}

fn to_id(source: impl AsRef<Path>, stdin: &[u8]) -> (i32, String, String) {
    convert(source, &["--to", "id"], stdin)
}

#[test]
fn every_form_gives_the_same_board() {
    let files: Vec<_> =
        fs::read_dir(samples("same")).unwrap().map(|file| file.unwrap().path()).collect();
    for file in &files {
        assert_eq!(to_id("-", &fs::read(file).unwrap()), (0, ID.into(), "".into()), "{file:?}");
    }
    assert_eq!(to_id(samples("same"), b"").1, ID.repeat(files.len()));
}

#[test]
fn each_refusal_names_its_cause() {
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
        let (status, stdout, stderr) = to_id(samples("refused").join(file), b"");
        assert_eq!((status, &*stdout), (2, ""), "{file}");
        assert!(stderr.contains(file) && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn format_settles_an_ambiguous_grid() {
    let read = |format| {
        convert(samples("refused/ambiguous.txt"), &["--to", "id", "--format", format], b"")
    };
    assert_eq!(read("grid").1, "3x2:c1b\n");
    assert_eq!(read("pzprv3").1, "3x2:aBa1b\n");
}

#[test]
fn flags_add_to_the_symbols_and_overrule_them() {
    for (text, flags) in [
        ("ee1ee\nkeeee\ne2ee0\n", "--white=e --wall=k"),
        ("-1,-1,1,-1,-1\n9,-1,-1,-1,-1\n-1,2,-1,-1,0\n", "--white -1 --wall 9"),
        ("x*1x.\n#x.*.\n*2*x0\n", "--white=x"),
        ("x.1o.\n-....\n.2..0\n", "--white=xo --wall=-"),
    ] {
        let flags: Vec<_> = flags.split(' ').chain(["--to", "id"]).collect();
        assert_eq!(convert("-", &flags, text.as_bytes()), (0, ID.into(), "".into()));
    }
}

#[test]
fn a_board_on_one_line_is_doubted_and_a_link_does_not_end_in_a_dot() {
    assert!(to_id("-", b"..1..#.....2..0\n").2.contains("has one row"));
    assert!(convert("3x3:d2cB", &["--to", "link"], b"").1.ends_with("/jcg./\n"));
}

#[test]
fn collect_leaves_all_but_plain_grids_alone() {
    let home = Home::new();
    let files =
        ["protocol-0.pkl", "array.json", "game-id.txt", "pzprv3.txt", "sections.txt", "digits.tsv"];
    let files = files.map(|name| fs::read(samples("same").join(name)).unwrap());
    for bytes in files.into_iter().chain([b"..\n..\n\n9 9\n".into(), b".\0.\0\n\0.\0.\0".into()]) {
        home.write("boards", &bytes);
        home.run("collect --practice --count 1 --out boards").expect(2, &["nothing is added"]);
        assert_eq!(fs::read(home.path("boards")).unwrap(), bytes);
    }
}

#[test]
fn each_written_form_reads_back_as_an_argument() {
    for form in ["grid", "id", "link"] {
        let written = convert(ID.trim(), &["--to", form], b"").1;
        assert_eq!(to_id(written.trim(), b"").1, ID, "{written}");
    }
}

#[test]
fn a_pzprv3_file_of_any_version_is_read_as_an_argument() {
    for name in ["pzprv3", "pzprv3.1", " pzprv3"] {
        assert_eq!(to_id(format!("{name}/lightup/2/2/. ./. 1"), b"").1, "2x2:c1\n", "{name}");
    }
}

#[test]
fn a_bad_board_is_reported_with_its_line_and_the_others_are_read() {
    let (status, stdout, stderr) = to_id("-", b"..\n.#\n\n..\n.?\n\n1x1:a\nakari/2/1/g\n");
    assert_eq!((status, &*stdout), (2, "2x2:cB\n1x1:a\n2x1:b\n"));
    assert!(stderr.contains("line 5: '?' is no cell"), "{stderr}");
    assert!(stderr.contains("line 8: the board stops short"), "{stderr}");
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len((64 << 20) + 1).unwrap();
    let (status, _, stderr) = to_id(file.path(), b"");
    assert!(status == 2 && stderr.contains("limit of 64 MiB"), "{stderr}");
}

#[test]
fn a_page_nested_without_end_is_refused() {
    let (status, _, stderr) = to_id("-", ("<div>".repeat(100_000) + "</div>").as_bytes());
    assert!(status == 2 && stderr.contains("5000 tags deep"), "{stderr}");
}

#[test]
fn input_cannot_steer_the_terminal() {
    let (status, _, stderr) = to_id("-", b"\x1b[2Jhello\n");
    assert!(status == 2 && stderr.contains("hello") && !stderr.contains('\x1b'), "{stderr}");
}

#[test]
fn a_doubtful_grid_is_converted_with_a_warning_and_xml_is_named() {
    let (status, stdout, stderr) = to_id("-", b"_ B\nB 2\n");
    assert_eq!((status, &*stdout), (0, "2x2:aBB2\n"));
    assert!(stderr.contains("'B' as walls") && stderr.contains("--white"), "{stderr}");
    assert!(to_id("-", b"<board><row>..1</row></board>").2.contains("this is XML"));
}

#[test]
fn the_second_of_two_boards_is_read_or_reported_with_its_line() {
    for (file, second) in [
        ("array-and-mistyped-grid.txt", "line 4: '?' is no cell"),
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
        let (status, stdout, stderr) = to_id(samples("several").join(file), b"");
        match stdout.strip_prefix("3x2:b1Bb\n").expect(file) {
            "" => assert!(status == 2 && stderr.contains(second), "{file}: {stderr}"),
            rest => assert_eq!((status, rest.trim_end()), (0, second), "{file}"),
        }
    }
}

#[test]
fn a_line_that_may_underline_the_title_is_asked_about() {
    let file = samples("ambiguous/underline.txt");
    let (status, _, stderr) = to_id(&file, b"");
    assert!(status == 2 && stderr.contains("line 2: this may be a row or the title's"), "{stderr}");
    assert_eq!(convert(&file, &["--to", "id", "--format", "grid"], b"").1, "5x4:g1bBe2b0\n");
}

#[test]
fn a_file_that_is_not_text_is_called_that_by_every_reader() {
    let home = Home::new();
    home.write("picture", include_bytes!("../../docs/screenshot.png"));
    for command in ["solve", "game wordsearch", "game katla --words", "solve 1x1:a --config"] {
        home.run(&format!("{command} picture")).expect(2, &["picture: it is not text"]);
    }
}
