//! `collect`.

use std::collections::HashSet;
use std::fs;

use crate::harness::{Home, Practice};

fn boards(home: &Home, file: &str) -> Vec<String> {
    home.run(&format!("solve {file} --to id"))
        .expect(0, &[])
        .stdout
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn adds_distinct_boards_to_a_file_and_plays_none() {
    let home = Home::new();
    fs::write(home.path("boards.txt"), "...\n.2.\n..#").unwrap();
    let site = Practice::start(&home, "--quirk flaky,consent");
    let line =
        format!("collect --size 7 --difficulty hard --out boards.txt --base-url {}", site.url);
    home.run(&format!("{line} --count 3")).expect(0, &["Added 3"]);
    home.run(&format!("{line} --count 4 --resume")).expect(0, &["Added 1", "now has 4"]);
    let found = boards(&home, "boards.txt");
    assert_eq!((found[0].as_str(), found.iter().collect::<HashSet<_>>().len()), ("3x3:d2cB", 5));
    site.assert_polite_wins(0);
}

#[test]
fn stops_when_the_site_has_no_more() {
    let home = Home::new();
    fs::write(home.path("two.txt"), home.run("generate --size 7x7 --count 2").stdout).unwrap();
    let site = Practice::start(&home, "--boards two.txt");
    home.run(&format!("collect --count 5 --out got.txt --base-url {}", site.url))
        .expect(1, &["Added 2", "no more"]);
    assert_eq!(
        boards(&home, "got.txt").iter().collect::<HashSet<_>>(),
        boards(&home, "two.txt").iter().collect()
    );
}

#[test]
fn leaves_a_file_of_something_else_alone() {
    let home = Home::new();
    fs::write(home.path("notes.txt"), "my notes").unwrap();
    home.run("collect --practice --count 1 --out notes.txt")
        .expect(2, &["nothing is added", "--out"]);
    assert_eq!(fs::read(home.path("notes.txt")).unwrap(), b"my notes");
}

#[test]
fn takes_several_levels_and_resumes_them() {
    let home = Home::new();
    let line = "collect --practice --size 7,10 --difficulty easy,hard --out boards.txt";
    home.run(&format!("{line} --count 1")).expect(0, &["Added 1 of 7x7-hard"]);
    home.run(&format!("{line} --count 2 --resume")).expect(0, &["Added 1 of 10x10-easy"]);
    assert_eq!(boards(&home, "boards.txt").len(), 8);
}
