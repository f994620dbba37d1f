//! The `demo` command, as far as it needs no browser.

use crate::common::Home;

#[test]
fn the_saved_page_starts_on_a_board_with_preprocessing_and_a_hunt() {
    let home = Home::new();
    home.write("config.toml", include_str!("../../config.toml"));
    home.run("demo --out talk.html").expect(0, &["talk.html"]);
    let page = home.read("talk.html");
    for words in ["10x10-hard", r#""phase":"preprocessing""#, "It follows", "Chosen to show"] {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains(" src="), "it needs no other file");
}

#[cfg(unix)]
#[test]
fn a_title_stays_text() {
    let home = Home::new();
    home.write("<!--<b>.txt", "3x3:d2cB");
    home.run("demo <!--<b>.txt --out talk.html").expect(0, &[]);
    assert!(!home.read("talk.html").contains("<!--"));
}

#[test]
fn bad_input_is_explained_and_nothing_is_overwritten() {
    let home = Home::new();
    home.write("huge.txt", (".".repeat(101) + "\n").repeat(101));
    home.write("board.txt", "3x3:d2cB");
    home.run("demo huge.txt --out talk.html").expect(2, &["10000 cells"]);
    home.run("demo board.txt --out board.txt").expect(2, &["--out"]);
    assert_eq!(home.read("board.txt"), "3x3:d2cB");
}
