//! `solve --watch`.

use crate::common::Home;

#[test]
fn the_terminal_shows_the_same_trace() {
    let home = Home::new();
    std::fs::write(
        home.path("board.txt"),
        home.run("generate --size 10x10 --difficulty hard --seed 1").stdout,
    )
    .unwrap();
    let watched = home.run("solve board.txt --watch --solver thesis");
    watched.expect(0, &["Preprocessing", "Stage one", "fitness: alpha"]);
    for undrawn in ["red", "green", "ring", "dashed", "Choose", "landscape"] {
        assert!(!watched.stdout.contains(&format!(" {undrawn}")), "{undrawn}");
    }
    home.run("solve 3x1:1b --watch").expect(0, &["Preprocessing alone solved", "--no-preprocess"]);
}
