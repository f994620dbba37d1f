//! Tests of `solve --watch`, which replays the demo's scenes as text.

use crate::common::Home;

#[test]
fn a_replay_shows_the_search_and_does_not_mention_the_demos_graphics() {
    let home = Home::new();
    home.write("board.txt", home.run("generate --size 10x10 --difficulty hard --seed 1").stdout);

    let replay = home.run("solve board.txt --watch --solver thesis");
    replay.expect(0, &["Preprocessing", "Stage one", "fitness: alpha"]);

    // These words refer to colours, shapes and controls that only the demo's web page has.
    for word in ["red", "green", "ring", "dashed", "Choose", "landscape"] {
        assert!(!replay.stdout.contains(&format!(" {word}")), "{word}");
    }
}

#[test]
fn a_replay_of_a_board_that_needs_no_search_suggests_turning_preprocessing_off() {
    let replay = Home::new().run("solve 3x1:1b --watch");
    replay.expect(0, &["Preprocessing alone solved", "--no-preprocess"]);
}
