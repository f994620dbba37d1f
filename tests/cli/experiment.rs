//! The `experiment` command.

use lightup_bot::{Difficulty, generate};

use crate::common::Home;

fn boards(side: usize, difficulty: Difficulty, count: u64) -> String {
    (0..count)
        .map(|seed| generate(side, side, difficulty, seed).unwrap().game_id() + "\n")
        .collect()
}

#[test]
fn every_experiment_writes_its_runs_tables_and_charts() {
    let home = Home::new();
    home.write("tiny.txt", boards(4, Difficulty::Easy, 1));
    home.run("experiment all --boards tiny.txt --seeds 1").expect(0, &[]);

    let runs = [("population", 12), ("epochs", 10), ("rank", 10), ("weights", 10), ("levels", 2)];
    for (name, runs) in runs.into_iter().chain([("compare", 12), ("restarts", 12)]) {
        let file = |extension| home.read(&format!("results/{name}.{extension}"));
        assert_eq!(file("csv").lines().count(), 1 + runs);
        assert_eq!(file("md").lines().count(), 2 + runs);
        assert_eq!(file("tex").matches("\\\\\n").count(), 1 + runs);
    }
    for chart in [
        "rank-solved",
        "rank-fitness",
        "rank-convergence-with-preprocessing",
        "compare-convergence",
    ] {
        let svg = home.read(&format!("results/{chart}.svg"));
        assert!(svg.contains("<polyline") && !svg.contains("NaN"), "{chart}");
    }
}

#[test]
fn threads_change_nothing_but_the_times() {
    let home = Home::new();
    let figures = |threads| {
        home.run(&format!("experiment restarts --count 2 --max-cells 200 --threads {threads}"))
            .expect(0, &[]);
        let csv = home.read("results/restarts.csv");
        let untimed: Vec<_> =
            csv.lines().map(|row| row.rsplit_once(',').unwrap().0.to_owned()).collect();
        (untimed, home.read("results/restarts.md"))
    };
    let alone = figures(1);
    assert_eq!(alone.0.len(), 1 + 9 * 2 * 12 * 5, "levels, boards, settings and seeds");
    assert_eq!(alone, figures(4));
}

#[cfg(unix)]
#[test]
fn a_file_name_stays_text() {
    let home = Home::new();
    home.write(r"boards/=a,<b>|\c&_.txt", boards(4, Difficulty::Easy, 1));
    home.run("experiment levels --boards boards").expect(0, &[]);
    assert!(home.read("results/levels.csv").contains(r#""'=a,<b>|\c&_""#));
    assert!(home.read("results/levels.md").contains(r"=a,&lt;b&gt;\|\\c&amp;\_"));
    assert!(home.read("results/levels.tex").contains(r"\textbar{}\textbackslash{}c\&\_"));
    assert!(home.read("results/levels-solved.svg").contains(r"=a,&lt;b&gt;|\c&amp;_"));
}

#[test]
fn bad_input_is_explained_before_any_work() {
    let home = Home::new();
    home.write("few.txt", boards(7, Difficulty::Easy, 1));
    for (arguments, advice) in [
        ("wolves", "population"),
        ("levels --boards missing.txt", "missing.txt"),
        ("levels --boards few.txt --min-cells 50", "--min-cells"),
        ("levels --boards few.txt --out few.txt", "--out"),
    ] {
        home.run(&format!("experiment {arguments}")).expect(2, &[advice]);
    }
}
