//! Tests of the files that `experiment` writes: their escaping, their backups, and their size in
//! print.

use lightup_bot::Difficulty;

use super::board_file;
use crate::common::Home;

#[cfg(unix)]
#[test]
fn special_characters_in_a_board_files_name_are_escaped_in_every_format() {
    let home = Home::new();
    home.write(r"boards/=a,<b>|\c&_.txt", board_file(4, Difficulty::Easy, 1));
    home.run("experiment levels --boards boards").expect(0, &[]);

    // In the CSV file, an apostrophe stops a spreadsheet from reading the name as a formula.
    assert!(home.read("results/levels.csv").contains(r#""'=a,<b>|\c&_""#));
    assert!(home.read("results/levels.md").contains(r"=a,&lt;b&gt;\|\\c&amp;\_"));
    assert!(home.read("results/levels.tex").contains(r"\textbar{}\textbackslash{}c\&\_"));
    assert!(home.read("results/levels-solved.svg").contains(r"=a,&lt;b&gt;|\c&amp;_"));
    assert!(!home.read("results/index.html").contains("=a,<b>"));
}

#[test]
fn each_run_moves_the_files_that_it_replaces_to_a_new_backup_folder() {
    let home = Home::new();
    home.write("results/index.html", "my page");
    home.write("hard.txt", board_file(7, Difficulty::Hard, 1));
    let sweep = "experiment sweep --boards hard.txt --no-preprocess --vary";

    home.run(&format!("{sweep} solver=gwo,ga")).expect(0, &["earlier", "no-preprocess |"]);
    let first_csv = home.read("results/sweep.csv");
    home.run(&format!("{sweep} epochs=4")).expect(0, &["earlier"]);
    assert_ne!(home.read("results/sweep.csv"), first_csv);

    // The backup folders are named after the time, so sorting puts the first run's folder first.
    let entries = std::fs::read_dir(home.path("results/earlier")).unwrap();
    let mut backups: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    backups.sort();
    let read = |path| std::fs::read_to_string(path).unwrap();

    // The first run saved the user's page, and the second run saved the first run's files.
    assert_eq!(read(backups[0].join("index.html")), "my page");
    assert_eq!(read(backups[1].join("sweep.csv")), first_csv);
    assert!(read(backups[1].join("index.html")).contains("solver=gwo,ga"));
}

/// Builds a LaTeX document in the folder `results`, and returns pdflatex's log.
#[cfg(target_os = "linux")]
fn pdflatex(home: &Home, document: &str) -> String {
    let output = std::process::Command::new("pdflatex")
        .args(["-interaction=nonstopmode", "-halt-on-error", document])
        .current_dir(home.path("results"))
        .output()
        .expect("the tests need pdflatex, which `scripts/setup.sh latex` installs");
    let log = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{log}");
    log
}

#[cfg(target_os = "linux")]
#[test]
fn the_tables_and_charts_fit_an_a4_page_however_wide_and_long_they_are() {
    let home = Home::new();
    // This sweep has many rows, long labels, and a file name that is wide and hard to escape.
    let name = format!("[{}_&_100%_of_#1_α≤δ", "W".repeat(60));
    home.write(&format!("{name}.txt"), board_file(7, Difficulty::Hard, 2));
    let flags = "--solver thesis --vary epochs=1,2,3,4,5,6,7,8,9,10,11,12 --population 3 \
                 --vary weights=5:20:1:100:100:100,1000000:1000000:1:1:1:1 --no-preprocess";
    home.run(&format!("experiment sweep --boards {name}.txt --seeds 1 {flags}")).expect(0, &[]);
    // The table of `levels` has the most columns.
    home.run("experiment levels --max-cells 100 --count 2 --budget 20000").expect(0, &[]);

    for experiment in ["sweep", "levels"] {
        let paper = home.read(&format!("results/{experiment}-paper.tex"));
        for font_size in ["10pt", "11pt", "12pt"] {
            let resized = paper.replace("a4paper", &format!("a4paper,{font_size}"));
            home.write("results/sized.tex", resized);
            // LaTeX logs these words if something sticks out of the page.
            let log = pdflatex(&home, "sized.tex");
            assert!(!log.contains("Overfull") && !log.contains("too large"), "{font_size}: {log}");
        }
    }
}
