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
    for (name, runs) in runs.into_iter().chain([("compare", 18), ("restarts", 12)]) {
        let file = |extension| home.read(&format!("results/{name}.{extension}"));
        assert_eq!(file("csv").lines().count(), 1 + runs);
        assert_eq!(printed_column(&file("md"), "Runs"), vec!["1"; runs]);
        assert_eq!(file("tex").matches(" & 1 & ").count(), runs);
    }
    // With preprocessing this board needs no wolf, so these charts would be empty.
    for chart in ["rank-convergence-with-preprocessing", "compare-convergence"] {
        assert!(!home.path(format!("results/{chart}.svg")).exists(), "{chart}");
    }
    home.run("experiment compare --boards tiny.txt --seeds 1 --no-preprocess --out raw")
        .expect(0, &[]);
    for (folder, chart) in [
        ("results", "rank-solved"),
        ("results", "rank-fitness"),
        ("results", "rank-convergence-without-preprocessing"),
        ("raw", "compare-convergence"),
    ] {
        let svg = home.read(&format!("{folder}/{chart}.svg"));
        assert!(svg.contains("1 board of tiny") && !svg.contains("NaN"), "{chart}");
        let pdf = std::fs::read(home.path(format!("{folder}/{chart}.pdf"))).unwrap();
        assert!(pdf.starts_with(b"%PDF"));
        assert!(home.read(&format!("{folder}/index.html")).contains(&format!("{chart}.svg")));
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
            csv.lines().map(|row| row.rsplitn(5, ',').last().unwrap().to_owned()).collect();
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
    assert!(!home.read("results/index.html").contains("=a,<b>"));
}

#[test]
fn bad_input_is_explained_before_any_work() {
    let home = Home::new();
    home.write("few.txt", boards(7, Difficulty::Easy, 1));
    for (arguments, advice) in [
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
        home.run(&format!("experiment {arguments}")).expect(2, &[advice]);
    }
}

/// The cells of a CSV file's column.
fn column(home: &Home, file: &str, name: &str) -> Vec<String> {
    let text = home.read(&format!("results/{file}.csv"));
    let index = text.lines().next().unwrap().split(',').position(|it| it == name).unwrap();
    text.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().into()).collect()
}

#[test]
fn a_sweep_runs_its_grid_and_solve_repeats_each_run() {
    let home = Home::new();
    home.write("hard.txt", boards(10, Difficulty::Hard, 2));
    let grid =
        "--solver ga --no-preprocess --vary population=4,6 --vary repair=on,off --budget 300";
    home.run(&format!("experiment sweep {grid} --boards hard.txt --seeds 1")).expect(0, &["ERT"]);
    let [commands, evaluations, statuses] =
        ["command", "evaluations", "status"].map(|name| column(&home, "sweep", name));
    assert_eq!(commands.len(), 8);
    for (command, evaluations) in commands.iter().zip(&evaluations) {
        let again = home.run(&(command.replace("lightup-bot ", "") + " --json")).json();
        assert_eq!(again[0]["evaluations"].to_string(), *evaluations);
    }

    // IOHanalyzer needs the same counts for every run of a group. Each group has two runs here.
    let [at, best] =
        ["evaluations", "best_fitness"].map(|name| column(&home, "sweep-curves", name));
    let curve: Vec<(u64, f64)> = at
        .iter()
        .zip(best)
        .map(|(at, best)| (at.parse().unwrap(), best.parse().unwrap()))
        .collect();
    let runs: Vec<_> = curve.chunk_by(|_, next| next.0 > 1).collect();
    assert_eq!(runs.len(), 8);
    assert!(runs.iter().all(|run| run.is_sorted_by(|a, b| a.0 < b.0 && a.1 >= b.1)));
    for group in runs.chunks(2) {
        assert!(group[0].iter().map(|row| row.0).eq(group[1].iter().map(|row| row.0)));
    }
    for ((run, evaluations), status) in runs.iter().zip(evaluations).zip(statuses) {
        let solved_at = run.iter().find(|row| row.1 == 0.0).map(|row| row.0);
        assert_eq!(solved_at.is_some(), status == "solved");
        assert!(solved_at.is_none_or(|at| at >= evaluations.parse().unwrap()));
    }
    assert!(home.read("results/sweep-best-fitness.svg").contains("ga repair=on, population 4"));
    let page = home.read("results/index.html");
    assert!(
        page.contains("experiment sweep --solver ga") && page.contains(env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn rivals_are_tuned_on_other_boards_than_they_are_reported_on() {
    let home = Home::new();
    home.write("hard.txt", boards(7, Difficulty::Hard, 2));
    home.run("experiment rivals --boards hard.txt --seeds 1 --budget 3").expect(
        0,
        &[
            "gwo default",
            "anneal default",
            "ga encircle default",
            "without preprocessing",
            "large random",
        ],
    );
    // Each optimizer, and three of them again with the encircling step.
    let rivals = lightup_core::SOLVERS.iter().filter(|info| info.optimizer.is_some()).count() + 3;
    assert_eq!(column(&home, "tuning", "board"), vec!["1"; 3 * rivals * 12]);
    assert_eq!(column(&home, "rivals", "board"), vec!["2"; 3 * 2 * rivals]);
    assert!(home.read("results/rivals-times.md").contains("ms a success"));

    let output =
        home.run("experiment rivals --boards hard.txt --seeds 1 --budget 3 --max-cells 49");
    assert!(!output.expect(0, &["without preprocessing"]).stdout.contains("large random"));
}

#[test]
fn every_file_is_used_and_a_board_keeps_its_number_and_has_no_fitness_if_unsolvable() {
    let home = Home::new();
    home.write("boards/10x10-normal.txt", boards(10, Difficulty::Easy, 1));
    home.write("boards/other.txt", "1x1:a\n2x2:4c\n");
    home.run("experiment rank --boards boards --min-cells 2 --budget 10").expect(0, &[]);
    let [sets, numbers, fitness] = ["set", "board", "fitness"].map(|it| column(&home, "rank", it));
    assert_eq!([&*sets[0], &numbers[0], &fitness[0]], ["other", "2", ""]);
    assert_eq!(sets.last().unwrap(), "10x10-normal");
}

#[test]
fn a_sweep_that_measures_little_says_so_on_its_page_and_in_the_terminal() {
    let home = Home::new();
    let sweep = "experiment sweep --vary epochs=2,8 --size 10x10 --difficulty hard --count 4";
    home.run(sweep).expect(0, &["before any wolf moved", "--no-preprocess", "never explores"]);
    assert!(home.read("results/index.html").contains("before any wolf moved"));
    assert_eq!(column(&home, "sweep", "set"), ["10x10-hard"; 2 * 4 * 5]);
    let output = home.run(&format!("{sweep} --no-preprocess"));
    assert!(!output.expect(0, &["On 4 boards of"]).stderr.contains("before any wolf"));
}

#[test]
fn collections_are_reported_apart_and_a_setting_with_no_flag_has_no_command() {
    let home = Home::new();
    home.write("site/7x7-hard.txt", boards(7, Difficulty::Hard, 1));
    home.write("people.txt", boards(10, Difficulty::Hard, 1));
    home.run(
        "experiment compare --boards site --boards people.txt --no-preprocess --budget 2 --seeds 1",
    )
    .expect(0, &[]);
    let table = home.read("results/compare-tests.md");
    assert_eq!(["| site ", "| people "].map(|name| table.matches(name).count()), [18, 18]);
    assert!(
        table.contains('∞') && home.read("results/compare-evaluations-boards-2.svg").contains('∞')
    );
    let runs = home.read("results/compare.csv");
    let row = |series| runs.lines().find(|row| row.contains(series)).unwrap();
    assert!(row("no ageing").ends_with("none: no flag of solve gives this setting"));
    assert!(row(",encircle,").contains("--step=encircle"));
}

#[test]
fn what_a_run_would_replace_moves_to_a_folder_of_its_own() {
    let home = Home::new();
    home.write("results/index.html", "my page");
    home.write("hard.txt", boards(7, Difficulty::Hard, 1));
    let sweep = "experiment sweep --boards hard.txt --no-preprocess --vary";
    home.run(&format!("{sweep} solver=gwo,ga")).expect(0, &["earlier", "no-preprocess |"]);
    let first = home.read("results/sweep.csv");
    home.run(&format!("{sweep} epochs=4")).expect(0, &["earlier"]);
    let earlier = std::fs::read_dir(home.path("results/earlier")).unwrap();
    let mut earlier: Vec<_> = earlier.map(|folder| folder.unwrap().path()).collect();
    earlier.sort();
    let read = |run: usize, file| std::fs::read_to_string(earlier[run].join(file)).unwrap();
    assert_eq!([read(0, "index.html"), read(1, "sweep.csv")], ["my page", &first]);
    assert!(read(1, "index.html").contains("solver=gwo,ga"));
    assert_ne!(home.read("results/sweep.csv"), first);
}

#[test]
fn a_curve_reaches_zero_only_when_the_whole_board_is_solved() {
    let home = Home::new();
    // With preprocessing these boards fall into several regions.
    home.write("hard.txt", boards(25, Difficulty::Hard, 3));
    home.run("experiment sweep --boards hard.txt --vary budget=1000").expect(0, &[]);
    let ends = column(&home, "sweep", "evaluations");
    for row in home.read("results/sweep-curves.csv").lines().skip(1) {
        let [at, best, .., run] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let end: u64 = ends[run.parse::<usize>().unwrap() - 1].parse().unwrap();
        assert_eq!(best == "0.0", at.parse::<u64>().unwrap() >= end, "run {run} at {at}");
    }
}

#[test]
fn the_levels_stand_beside_the_counts_of_the_thesis() {
    let output = Home::new().run("experiment levels --size 7 --difficulty easy --count 1");
    output.expect(0, &["Published", "99.0%", "48.0%"]);
}

/// The cells of a column of the Markdown table in `text`.
fn printed_column(text: &str, heading: &str) -> Vec<String> {
    let rows = text.lines().filter(|line| line.starts_with("| "));
    let mut rows = rows.map(|row| row.split('|').map(str::trim).collect::<Vec<_>>());
    let index = rows.next().unwrap().iter().position(|cell| *cell == heading).unwrap();
    rows.map(|row| row[index].to_owned()).collect()
}

#[test]
fn settings_with_no_optimizer_are_compared_and_tested_and_draw_no_empty_chart() {
    let home = Home::new();
    let sweep = |flags| {
        home.run(&format!("experiment sweep --size 14x14-hard --count 8 --seeds 1 {flags}"))
    };
    let output = sweep("--solver exact --vary time-limit=1ns,1s");
    output.expect(0, &["“exact, time-limit 1s” did better (100.0% solved, p = 0.031)"]);
    assert_eq!(home.read("results/index.html").matches("<img").count(), 1);
    let tests = printed_column(&sweep("--vary solver=exact,gwo,random").stdout, "p (Holm)");
    assert!(tests[1].is_empty() && !tests[2].is_empty(), "{tests:?}");
}

#[test]
fn files_of_one_name_are_reported_apart() {
    let home = Home::new();
    home.write("mine/boards.txt", boards(7, Difficulty::Hard, 2));
    home.write("theirs/boards.txt", boards(9, Difficulty::Hard, 2));
    let both = "--boards mine/boards.txt --boards theirs/boards.txt";
    let output = home.run(&format!("experiment sweep --vary epochs=4 {both}"));
    assert_eq!(printed_column(&output.stdout, "Boards"), ["mine/boards.txt", "theirs/boards.txt"]);
}

#[test]
fn a_sweep_has_no_row_for_a_setting_that_its_solver_does_not_use() {
    let home = Home::new();
    let sweep = |flags| home.run(&format!("experiment sweep --size 7x7-hard --count 1 {flags}"));
    let output = sweep("--vary solver=gwo,ga,pso --vary step=discrete,encircle");
    output.expect(0, &["pso does not use --step=encircle"]);
    assert_eq!(printed_column(&output.stdout, "solver"), ["gwo", "gwo", "ga", "ga", "pso"]);
    assert_eq!(
        printed_column(&output.stdout, "Settings"),
        ["step=discrete", "step=encircle", "step=discrete", "step=encircle", "step unused"]
    );

    let output = sweep("--vary population=4,5 --vary solver=exact,gwo");
    assert_eq!(printed_column(&output.stdout, "population"), ["4", "5", "unused"]);

    let output = sweep("--step encircle --vary solver=gwo,pso");
    assert_eq!(printed_column(&output.stdout, "Settings"), ["step=encircle", "defaults"]);
    assert!(!home.read("results/sweep-solved.svg").contains("--step"));
}

#[test]
fn each_table_explains_its_columns_and_says_when_evaluations_differ() {
    let home = Home::new();
    let sweep = "experiment sweep --size 7x7-hard --count 1 --seeds 1 --vary";
    let output = home.run(&format!("{sweep} solver=gwo,thesis,exact"));
    assert_eq!(printed_column(&output.stdout, "Evaluates"), ["one region", "whole board", ""]);
    for file in ["sweep-tests.md", "sweep-tests.tex", "index.html"] {
        let text = home.read(&format!("results/{file}"));
        assert!(text.contains("“No move” is") && text.contains("“No search” is"), "{file}");
    }
    assert!(!home.run(&format!("{sweep} solver=gwo,exact")).stdout.contains("Evaluates"));
}

/// Builds a document of the results, and returns pdflatex's log.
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
    let name = format!("[{}_&_100%_of_#1_α≤δ", "W".repeat(60));
    home.write(&format!("{name}.txt"), boards(7, Difficulty::Hard, 2));
    let grid = "--solver thesis --vary epochs=1,2,3,4,5,6,7,8,9,10,11,12 --population 3 \
                --vary weights=5:20:1:100:100:100,1000000:1000000:1:1:1:1 --no-preprocess";
    home.run(&format!("experiment sweep --boards {name}.txt --seeds 1 {grid}")).expect(0, &[]);
    home.run("experiment levels --max-cells 100 --count 2 --budget 20000").expect(0, &[]);
    for experiment in ["sweep", "levels"] {
        let paper = home.read(&format!("results/{experiment}-paper.tex"));
        for size in ["10pt", "11pt", "12pt"] {
            home.write("results/sized.tex", paper.replace("a4paper", &format!("a4paper,{size}")));
            let log = pdflatex(&home, "sized.tex");
            assert!(!log.contains("Overfull") && !log.contains("too large"), "{size}: {log}");
        }
    }
}
