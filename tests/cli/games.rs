//! The `game` subcommand.

use serde_json::json;

use crate::common::{Home, Output};

fn game(args: &str, stdin: &str) -> Output {
    let home = Home::new();
    home.write("words.txt", include_bytes!("../samples/words.txt"));
    home.write("same/plain.txt", include_bytes!("../samples/same/plain.txt"));
    home.write("list.js", include_bytes!("../samples/games/list.js"));
    home.run_with(
        &["game"].into_iter().chain(args.split(' ')).collect::<Vec<_>>(),
        stdin.as_bytes(),
    )
}

#[test]
fn kakurasu_solves_the_papers_example() {
    let answer = ".#...\n#.#..\n.###.\n.###.\n#.###\nunique: there is no other solution\n";
    assert_eq!(game("kakurasu --rows 2,4,9,9,13 --cols 7,8,14,12,5", "").stdout, answer);
    assert_eq!(game("kakurasu 7/8/14/12/5/2/4/9/9/13", "").stdout, answer);
}

#[test]
fn kakurasu_tells_none_from_several() {
    let several = &game("kakurasu --rows 3,3,3 --cols 3,3,3 --json", "").json()[0];
    assert_eq!(several["unique"], false);
    assert_ne!(several["grid"], several["second"]);
    let none = game("kakurasu --rows 1,18446744073709551615 --cols 2,2,2 --json", "");
    assert_eq!((none.status, &none.json()[0]["status"]), (1, &json!("unsolvable")));
}

#[test]
fn wordsearch_marks_finds_and_reports_what_is_missing() {
    let run = game("wordsearch - cat COW dog", "C A T\r\nO X Y\r\nW Z Z\r\n");
    assert_eq!(run.status, 1);
    assert!(run.stdout.starts_with("[C][A][T]\n[O] X  Y\n[W] Z  Z\n"), "{}", run.stdout);
    assert!(run.stdout.contains("missing") && run.stdout.contains("2 of 3 found by brute"));

    let run = game("wordsearch xxxxx/oidua --words words.txt --algorithm kmp --json", "");
    assert_eq!(run.json()[0]["finds"], json!([{"start": [1, 4], "direction": "left"}]));
}

#[test]
fn wordsearch_takes_the_words_below_the_grid_and_never_searches_them() {
    let sheet = include_str!("../samples/games/grid-and-words.txt");
    game("wordsearch -", sheet).expect(0, &["2 of 2 found"]);
    game("wordsearch - ede", sheet).expect(1, &["0 of 1 found"]);
}

#[test]
fn wordsearch_takes_a_line_of_words_above_the_grid() {
    let sheet = include_str!("../samples/games/words-above-grid.txt");
    game("wordsearch -", sheet).expect(0, &["2 of 2 found"]);
}

#[test]
fn katla_reads_a_list_that_has_a_note_in_brackets() {
    let list = include_str!("../samples/games/words-with-a-note.txt");
    assert_eq!(game("katla --words - --audit --json", list).json()[0]["words"], 4);
}

#[test]
fn katla_reads_a_list_in_source_code_and_squares_in_high_contrast() {
    assert_eq!(game("katla --words list.js --audit --json", "").json()[0]["words"], 3);
    game("katla --words list.js", include_str!("../samples/games/high-contrast.txt"))
        .expect(0, &["audio  y...y", "won in 2"]);
}

#[test]
fn kakurasu_solves_a_board_with_hidden_targets() {
    let answer = &game("kakurasu --rows -,4,9,9,13 --cols 7,8,14,12,- --json", "").json()[0];
    assert_eq!(answer["grid"], json!([".#...", "#.#..", ".###.", ".###.", "#.###"]));
    assert_eq!(answer["rows"], json!([null, 4, 9, 9, 13]));
    assert_eq!(
        game("kakurasu -/8/14/12/5/2/4/9/9/13 --json", "").json()[0]["grid"],
        answer["grid"]
    );
}

#[test]
fn katla_plays_alone() {
    let won = game("katla --words words.txt --secret LOMBA", "");
    assert!(won.status == 0 && won.stdout.contains("lomba  ggggg\nwon in"), "{}", won.stdout);
    let unknown = game("katla --words words.txt --secret tinju --json", "");
    assert_eq!((unknown.status, &unknown.json()[0]["outcome"]), (1, &json!("no_word_fits")));
    let audits = game("katla --words words.txt --audit --json", "").json();
    assert_eq!([&audits[0]["won"], &audits[1]["won"]], [10, 10]);
}

#[test]
fn katla_advises_a_player() {
    let typed = "skip\nwhat?\ngggg.\nundo\naudio y...y\nkoala\n.g.yg\nggggg\n";
    let run = game("katla --words words.txt --strategy greedy", typed);
    assert!(
        run.stderr.contains("1/6 play pulih") && run.stderr.contains("No word of the list fits")
    );
    assert_eq!(
        run.stdout,
        "audio  y...y\nkoala  .g.yg\nlomba  ggggg\nwon in 3 of 6 guesses (greedy)\n"
    );
}

#[test]
fn tictactoe_plays_a_person() {
    let run = game("tictactoe --strategy aggressive --json", "7\n7\nten\n8\n9\n");
    assert!(run.stderr.contains("Cell 7 is taken") && run.stderr.contains("from 1 to 9"));
    assert_eq!((run.status, &run.json()[0]["outcome"]), (0, &json!("won")));
    assert_eq!(game("tictactoe --second --json", "").json()[0]["outcome"], "stopped");
}

#[test]
fn tictactoe_audits_both_sides() {
    let audits = game("tictactoe --audit --strategy aggressive --json", "").json();
    assert_eq!([&audits[0]["moves"], &audits[1]["moves"]], ["first", "second"]);
    assert_eq!(audits[1]["shortest_loss"].as_array().unwrap().len(), 5);
}

#[test]
fn each_refusal_names_its_cause() {
    for (args, cause) in [
        ("kakurasu --rows 1,2", "both --rows and --cols"),
        ("kakurasu --rows 1,,2 --cols 1", "--rows: \"\" is no target"),
        ("kakurasu --rows ,1,2 --cols 1", "- for a hidden one"),
        ("kakurasu 1/2/3/", "- for a hidden one"),
        ("kakurasu 1/2/3", "no square"),
        ("kakurasu --rows 0,0,0,0,0,0,0,0,0,0,0,0,0 --cols 0", "1 to 12 rows"),
        ("wordsearch abc/de word", "line 2 has 2 letters"),
        ("wordsearch missing.txt word", "no such file"),
        ("wordsearch ab/cd", "name the words"),
        ("wordsearch ab/cd words.txt", "pass --words"),
        ("katla --secret four", "five letters"),
        ("katla --words same/plain.txt", "no word of five letters"),
    ] {
        let run = game(args, "");
        assert!(run.status == 2 && run.stderr.contains(cause), "{args}: {}", run.stderr);
    }
}
