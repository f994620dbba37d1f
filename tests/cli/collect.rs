//! What `collect` refuses. The simulation has the rest.

use crate::common::Home;

#[test]
fn leaves_a_file_of_something_else_alone() {
    let home = Home::new();
    home.write("notes.txt", "my notes");
    home.run("collect --practice --count 1 --out notes.txt")
        .expect(2, &["nothing is added", "--out"]);
    assert_eq!(home.read("notes.txt"), "my notes");
}
