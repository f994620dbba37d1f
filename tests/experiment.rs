//! The `experiment` command.

use std::fs;
use std::path::Path;

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use lightup_bot::{Difficulty, generate};
use tempfile::tempdir;

fn experiment(folder: &Path, arguments: &str) -> Assert {
    cargo_bin_cmd!("lightup-bot")
        .current_dir(folder)
        .arg("experiment")
        .args(arguments.split(' '))
        .assert()
}

fn write_boards(file: &Path, side: usize, difficulty: Difficulty, count: u64) {
    let ids =
        (0..count).map(|seed| generate(side, side, difficulty, seed).unwrap().game_id() + "\n");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, ids.collect::<String>()).unwrap();
}

fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
}

#[test]
fn every_experiment_writes_its_runs_tables_and_charts() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    write_boards(&folder.join("tiny.txt"), 4, Difficulty::Easy, 1);
    experiment(folder, "all --boards tiny.txt --seeds 1").success();

    let runs = [("population", 12), ("epochs", 10), ("rank", 10), ("weights", 10), ("levels", 2)];
    for (name, runs) in runs.into_iter().chain([("compare", 12), ("restarts", 12)]) {
        assert_eq!(read(folder, &format!("results/{name}.csv")).lines().count(), 1 + runs);
        assert_eq!(read(folder, &format!("results/{name}.md")).lines().count(), 2 + runs);
        assert_eq!(
            read(folder, &format!("results/{name}.tex")).matches("\\\\\n").count(),
            1 + runs
        );
    }
    for chart in [
        "rank-solved",
        "rank-fitness",
        "rank-convergence-with-preprocessing",
        "compare-convergence",
    ] {
        let svg = read(folder, &format!("results/{chart}.svg"));
        assert!(svg.contains("<polyline") && !svg.contains("NaN"), "{chart}");
    }
}

#[test]
fn threads_change_nothing_but_the_times() {
    let folder = tempdir().unwrap();
    let figures = |threads| {
        experiment(
            folder.path(),
            &format!("restarts --count 2 --max-cells 200 --threads {threads}"),
        )
        .success();
        let csv = read(folder.path(), "results/restarts.csv");
        let untimed: Vec<_> =
            csv.lines().map(|row| row.rsplit_once(',').unwrap().0.to_owned()).collect();
        (untimed, read(folder.path(), "results/restarts.md"))
    };
    let alone = figures(1);
    assert_eq!(alone.0.len(), 1 + 9 * 2 * 12 * 5, "levels, boards, settings and seeds");
    assert_eq!(alone, figures(4));
}

#[cfg(unix)]
#[test]
fn a_file_name_stays_text() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    write_boards(&folder.join(r"boards/=a,<b>|\c&_.txt"), 4, Difficulty::Easy, 1);
    experiment(folder, "levels --boards boards").success();
    assert!(read(folder, "results/levels.csv").contains(r#""'=a,<b>|\c&_""#));
    assert!(read(folder, "results/levels.md").contains(r"=a,&lt;b&gt;\|\\c&amp;\_"));
    assert!(read(folder, "results/levels.tex").contains(r"\textbar{}\textbackslash{}c\&\_"));
    assert!(read(folder, "results/levels-solved.svg").contains(r"=a,&lt;b&gt;|\c&amp;_"));
}

#[test]
fn bad_input_is_explained_before_any_work() {
    let folder = tempdir().unwrap();
    write_boards(&folder.path().join("few.txt"), 7, Difficulty::Easy, 1);
    for (arguments, advice) in [
        ("wolves", "population"),
        ("levels --boards missing.txt", "missing.txt"),
        ("levels --boards few.txt --min-cells 50", "--min-cells"),
        ("levels --boards few.txt --out few.txt", "--out"),
    ] {
        let output = experiment(folder.path(), arguments).code(2);
        let error = String::from_utf8_lossy(&output.get_output().stderr);
        assert!(error.contains(advice), "{arguments}: {error}");
    }
}
