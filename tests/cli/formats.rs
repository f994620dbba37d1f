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
        ("huge.txt", "1 to 500 cells a side"),
        ("long-id.txt", "more cells than fit 2x2"),
        ("missing.txt", "no such file"),
        ("no-board.html", "holds no Light Up board"),
        ("object.pkl", "data only"),
        ("other-puzzle.txt", "\"slither\" puzzle"),
        ("ragged.txt", "line 2: this row has 2 cells"),
        ("seed.txt", "random seed"),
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
fn each_written_form_reads_back_as_an_argument() {
    for form in ["grid", "id", "link"] {
        let written = convert(ID.trim(), &["--to", form], b"").1;
        assert_eq!(to_id(written.trim(), b"").1, ID, "{written}");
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
