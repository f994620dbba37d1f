//! Tests that `collect` refuses an output file that is not a list of boards. The collecting itself
//! is tested in `src/simulation/` and in `tests/browser/batches.rs`.

use crate::common::Home;

#[test]
fn collect_does_not_change_a_file_that_holds_something_other_than_boards() {
    let home = Home::new();
    home.write("notes.txt", "my notes");
    home.run("collect --practice --count 1 --out notes.txt")
        .expect(2, &["nothing is added", "--out"]);
    assert_eq!(home.read("notes.txt"), "my notes");
}
