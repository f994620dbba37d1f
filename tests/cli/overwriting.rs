//! No command replaces a file that the user has made or changed.

use std::fs;
use std::path::PathBuf;

use crate::common::Home;

/// Each command that writes a file, and the name of that file.
const WRITERS: [(&str, &str); 7] = [
    ("report", "report.html"),
    ("report --out games.csv", "games.csv"),
    ("demo 3x3:d4d --out talk.html", "talk.html"),
    ("solve 3x3:d4d --image answer.svg", "answer.svg"),
    ("solve 3x3:d4d --image answer.png", "answer.png"),
    ("man --out .", "lightup-bot.1"),
    ("man --out .", "lightup-bot-game-katla.1"),
];

const WIN: &str = "{\"format\":1,\"level\":\"daily\",\"outcome\":\"won\"}\n";

fn home_with_results() -> Home {
    let home = Home::new();
    home.write("results.jsonl", WIN);
    home
}

/// The content of each file of this name that has been moved to `earlier` in a folder.
fn moved_aside(folder: PathBuf, name: &str) -> Vec<Vec<u8>> {
    let mut contents = Vec::new();
    for run in fs::read_dir(folder.join("earlier")).into_iter().flatten() {
        contents.extend(fs::read(run.unwrap().path().join(name)));
    }
    contents
}

#[test]
fn a_file_that_is_as_the_bot_wrote_it_is_replaced_and_a_changed_one_is_kept() {
    for (command, name) in WRITERS {
        let home = home_with_results();
        home.run(command).expect(0, &[]);
        home.write("results.jsonl", WIN.repeat(2));
        home.run(command).expect(0, &[]);
        assert!(!home.path("earlier").exists(), "{command}");

        // One byte in the middle changes neither the file's beginning nor its length.
        let mut changed = fs::read(home.path(name)).unwrap();
        let middle = changed.len() / 2;
        changed[middle] ^= 1;
        home.write(name, &changed);
        home.run(command).expect(0, &["move to", "earlier"]);
        assert_ne!(fs::read(home.path(name)).unwrap(), changed, "{command}");
        assert_eq!(moved_aside(home.path(""), name), [changed], "{command}");
    }
}

#[test]
fn a_file_that_the_bot_never_wrote_is_kept() {
    for (command, name) in WRITERS {
        let home = home_with_results();
        home.write(name, "mine");
        home.run(command).expect(0, &["earlier"]);
        assert_eq!(moved_aside(home.path(""), name), [b"mine"], "{command}");
    }
}

#[test]
fn a_spreadsheet_with_a_column_of_the_users_is_kept() {
    let home = home_with_results();
    home.run("report --out games.csv").expect(0, &[]);
    let with_column = home.read("games.csv").replace('\n', ",\"my note\"\n");
    home.write("games.csv", &with_column);
    home.run("report --out games.csv").expect(0, &["earlier"]);
    assert_eq!(moved_aside(home.path(""), "games.csv"), [with_column.as_bytes()]);
    assert!(!home.read("games.csv").contains("my note"));
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_goes_on_leading_to_the_report() {
    let home = home_with_results();
    fs::create_dir(home.path("www")).unwrap();
    std::os::unix::fs::symlink("www/index.html", home.path("report.html")).unwrap();
    home.run("report").expect(0, &[]);
    home.run("report").expect(0, &[]);
    home.write("www/index.html", "mine");
    home.run("report").expect(0, &["earlier"]);
    assert_eq!(moved_aside(home.path("www"), "index.html"), [b"mine"]);
    assert!(home.read("www/index.html").contains("1 of 1 games won"));
}
