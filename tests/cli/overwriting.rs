//! Tests that no command destroys a file that the user has made or changed. Such a file must be
//! moved to the subfolder `earlier/TIME/` before the command writes its own.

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

/// A line of a results file, which records one win.
const WIN: &str = "{\"format\":1,\"level\":\"daily\",\"outcome\":\"won\"}\n";

/// Returns a test folder with a results file, so that `report` has something to report on.
fn home_with_results() -> Home {
    let home = Home::new();
    home.write("results.jsonl", WIN);
    home
}

/// Returns the content of each file called `name` that was moved from `folder` to `earlier/TIME/`.
fn moved_aside(folder: PathBuf, name: &str) -> Vec<Vec<u8>> {
    let mut contents = Vec::new();
    let Ok(time_folders) = fs::read_dir(folder.join("earlier")) else { return contents };
    for time_folder in time_folders {
        if let Ok(content) = fs::read(time_folder.unwrap().path().join(name)) {
            contents.push(content);
        }
    }
    contents
}

#[test]
fn an_unchanged_output_file_is_replaced_but_a_changed_one_is_moved_aside() {
    for (command, name) in WRITERS {
        let home = home_with_results();

        // A second run replaces the first run's file, even though a new game changes the report.
        home.run(command).expect(0, &[]);
        home.write("results.jsonl", WIN.repeat(2));
        home.run(command).expect(0, &[]);
        assert!(!home.path("earlier").exists(), "{command}");

        // Flip one bit in the middle. The bot must notice, although the length and the start of the
        // file stay the same.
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
fn a_file_that_the_bot_never_wrote_is_moved_aside() {
    for (command, name) in WRITERS {
        let home = home_with_results();
        home.write(name, "mine");
        home.run(command).expect(0, &["earlier"]);
        assert_eq!(moved_aside(home.path(""), name), [b"mine"], "{command}");
    }
}

#[test]
fn a_spreadsheet_to_which_the_user_added_a_column_is_moved_aside() {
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
fn a_symbolic_link_is_kept_and_its_changed_target_is_moved_aside() {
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
