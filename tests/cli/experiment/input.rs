//! Tests of how `experiment` reads its boards, and of how it rejects bad flags.

use lightup_bot::Difficulty;

use super::{board_file, csv_column, markdown_column};
use crate::common::Home;

#[test]
fn bad_input_exits_with_status_2_and_an_explanation() {
    let home = Home::new();
    home.write("few.txt", board_file(7, Difficulty::Easy, 1));
    for (arguments, part_of_message) in [
        ("wolves", "population"),
        ("sweep", "--vary"),
        ("sweep --vary wolves=3", "population"),
        ("sweep --vary population=3,1", "3 to 10000"),
        ("sweep --vary epochs=2 --vary epochs=3", "twice"),
        ("levels --epochs 3", "experiment sweep"),
        ("population --solver gwo", "takes no --solver"),
        ("compare --step discrete", "takes no --step"),
        ("all --no-preprocess", "takes no --no-preprocess"),
        ("rivals --vary epochs=2", "takes no --vary"),
        ("levels --white o", "--boards"),
        ("levels --config few.txt", "flags alone"),
        ("sweep --vary epochs=2 --rank 0.1", "uses rank"),
        ("sweep --solver pso --vary step=discrete,encircle", "uses step"),
        ("sweep --solver gwo --vary solver=ga,pso", "both varied and set"),
        ("rivals --boards few.txt", "two boards"),
        ("levels --boards missing.txt", "missing.txt"),
        ("levels --boards few.txt --min-cells 50", "--min-cells"),
        ("levels --boards few.txt --out few.txt", "--out"),
    ] {
        home.run(&format!("experiment {arguments}")).expect(2, &[part_of_message]);
    }
}

#[test]
fn every_file_in_a_folder_is_used_and_filtering_does_not_renumber_the_boards() {
    let home = Home::new();
    home.write("boards/10x10-normal.txt", board_file(10, Difficulty::Easy, 1));
    // `--min-cells 2` filters out the first of these boards. The second has no answer.
    home.write("boards/other.txt", "1x1:a\n2x2:4c\n");
    home.run("experiment rank --boards boards --min-cells 2 --budget 10").expect(0, &[]);

    // Both files are used, although `rank` uses only the level 10x10-normal by default.
    let sets = csv_column(&home, "rank", "set");
    assert_eq!(sets.first().unwrap(), "other");
    assert_eq!(sets.last().unwrap(), "10x10-normal");

    // The board with no answer is still number 2, and it has no fitness.
    assert_eq!(csv_column(&home, "rank", "board")[0], "2");
    assert_eq!(csv_column(&home, "rank", "fitness")[0], "");
}

#[test]
fn two_files_with_the_same_name_are_reported_under_their_paths() {
    let home = Home::new();
    home.write("mine/boards.txt", board_file(7, Difficulty::Hard, 2));
    home.write("theirs/boards.txt", board_file(9, Difficulty::Hard, 2));
    let both = "--boards mine/boards.txt --boards theirs/boards.txt";
    let output = home.run(&format!("experiment sweep --vary epochs=4 {both}"));
    assert_eq!(markdown_column(&output.stdout, "Boards"), ["mine/boards.txt", "theirs/boards.txt"]);
}
