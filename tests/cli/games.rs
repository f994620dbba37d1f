//! Tests of `lightup-bot game`, which runs four small games: Kakurasu, word search, Katla (the
//! Indonesian Wordle) and tic-tac-toe.
//!
//! Exit status 0 means solved or won, 1 means not solved, and 2 means that the input was invalid.

use serde_json::json;

use crate::common::{Home, Output};

/// Runs `lightup-bot game` with the space-separated `args`, and passes `stdin` as its standard
/// input.
///
/// The program's folder has `words.txt`, a list of ten five-letter words; `list.js`, an array of
/// three such words; and `same/plain.txt`, which is a Light Up board with no words in it.
fn game_with_input(args: &str, stdin: &str) -> Output {
    let home = Home::new();
    home.write("words.txt", include_bytes!("../samples/words.txt"));
    home.write("same/plain.txt", include_bytes!("../samples/same/plain.txt"));
    home.write("list.js", include_bytes!("../samples/games/list.js"));

    let mut all_args = vec!["game"];
    all_args.extend(args.split(' '));
    home.run_with(&all_args, stdin.as_bytes())
}

/// Runs `lightup-bot game` as [`game_with_input`] does, but with empty standard input.
fn game(args: &str) -> Output {
    game_with_input(args, "")
}

#[test]
fn kakurasu_solves_a_puzzle_that_is_given_as_flags_or_as_one_argument() {
    let answer = ".#...\n#.#..\n.###.\n.###.\n#.###\nunique: there is no other solution\n";
    assert_eq!(game("kakurasu --rows 2,4,9,9,13 --cols 7,8,14,12,5").stdout, answer);
    assert_eq!(game("kakurasu 7/8/14/12/5/2/4/9/9/13").stdout, answer);
}

#[test]
fn kakurasu_shows_a_second_solution_if_the_first_is_not_unique() {
    let result = &game("kakurasu --rows 3,3,3 --cols 3,3,3 --json").json()[0];
    assert_eq!(result["unique"], false);
    assert_ne!(result["grid"], result["second"]);
}

#[test]
fn kakurasu_reports_a_huge_target_as_unsolvable() {
    let output = game(&format!("kakurasu --rows 1,{} --cols 2,2,2 --json", u64::MAX));
    assert_eq!(output.status, 1);
    assert_eq!(output.json()[0]["status"], "unsolvable");
}

#[test]
fn kakurasu_solves_a_puzzle_with_hidden_targets() {
    let solution = json!([".#...", "#.#..", ".###.", ".###.", "#.###"]);

    let from_flags = &game("kakurasu --rows -,4,9,9,13 --cols 7,8,14,12,- --json").json()[0];
    assert_eq!(from_flags["grid"], solution);
    assert_eq!(from_flags["rows"], json!([null, 4, 9, 9, 13]));

    let from_argument = &game("kakurasu -/8/14/12/5/2/4/9/9/13 --json").json()[0];
    assert_eq!(from_argument["grid"], solution);
}

#[test]
fn wordsearch_marks_the_words_that_it_finds_and_reports_a_missing_word() {
    let output = game_with_input("wordsearch - cat COW dog", "C A T\r\nO X Y\r\nW Z Z\r\n");
    assert_eq!(output.status, 1);
    assert!(output.stdout.starts_with("[C][A][T]\n[O] X  Y\n[W] Z  Z\n"), "{}", output.stdout);
    assert!(output.stdout.contains("missing"));
    assert!(output.stdout.contains("2 of 3 found by brute"));
}

#[test]
fn wordsearch_reads_words_from_a_file_and_prints_their_positions_as_json() {
    // The file's first word is `audio`, which is written backwards in the second row.
    let output = game("wordsearch xxxxx/oidua --words words.txt --algorithm kmp --json");
    assert_eq!(output.json()[0]["finds"], json!([{"start": [1, 4], "direction": "left"}]));
}

#[test]
fn wordsearch_looks_for_the_words_below_the_grid_and_does_not_treat_them_as_rows() {
    let puzzle = include_str!("../samples/games/grid-and-words.txt");
    game_with_input("wordsearch -", puzzle).expect(0, &["2 of 2 found"]);

    // The last row is `E L K`, and the words are `DOG` and `ELK`. If the words were rows of the
    // grid, its first column would contain `EDE`.
    game_with_input("wordsearch - ede", puzzle).expect(1, &["0 of 1 found"]);
}

#[test]
fn wordsearch_looks_for_the_words_on_a_line_above_the_grid() {
    let puzzle = include_str!("../samples/games/words-above-grid.txt");
    game_with_input("wordsearch -", puzzle).expect(0, &["2 of 2 found"]);
}

#[test]
fn katla_reads_all_four_words_of_a_list_that_has_a_note_in_brackets() {
    let list = include_str!("../samples/games/words-with-a-note.txt");
    let audit = &game_with_input("katla --words - --audit --json", list).json()[0];
    assert_eq!(audit["words"], 4);
}

#[test]
fn katla_reads_the_three_words_of_an_array_in_source_code() {
    let audit = &game("katla --words list.js --audit --json").json()[0];
    assert_eq!(audit["words"], 3);
}

#[test]
fn katla_accepts_colours_that_are_pasted_as_high_contrast_squares() {
    let typed = include_str!("../samples/games/high-contrast.txt");
    game_with_input("katla --words list.js", typed).expect(0, &["audio  y...y", "won in 2"]);
}

#[test]
fn katla_finds_a_secret_word_that_is_in_its_list() {
    let output = game("katla --words words.txt --secret LOMBA");
    assert_eq!(output.status, 0);
    assert!(output.stdout.contains("lomba  ggggg\nwon in"), "{}", output.stdout);
}

#[test]
fn katla_reports_that_no_word_fits_if_the_secret_is_not_in_its_list() {
    let output = game("katla --words words.txt --secret tinju --json");
    assert_eq!(output.status, 1);
    assert_eq!(output.json()[0]["outcome"], "no_word_fits");
}

#[test]
fn both_katla_strategies_win_against_all_ten_words_of_the_list() {
    let audits = game("katla --words words.txt --audit --json").json();
    assert_eq!(audits[0]["won"], 10);
    assert_eq!(audits[1]["won"], 10);
}

#[test]
fn katla_advises_a_player_who_skips_undoes_and_plays_their_own_words() {
    let typed = [
        "skip",        // Reject the first suggestion, so that `pulih` is suggested instead.
        "what?",       // Type something invalid, which only repeats the instructions.
        "gggg.",       // Report colours that no word of the list fits.
        "undo",        // Take those colours back.
        "audio y...y", // Play another word, with its colours on the same line.
        "koala",       // Play another word without its colours.
        ".g.yg",       // Report the colours of `koala`.
        "ggggg",       // Confirm that the next suggestion wins.
    ];
    let output =
        game_with_input("katla --words words.txt --strategy greedy", &(typed.join("\n") + "\n"));

    assert!(output.stderr.contains("1/6 play pulih"), "{}", output.stderr);
    assert!(output.stderr.contains("No word of the list fits"), "{}", output.stderr);
    assert_eq!(
        output.stdout,
        "audio  y...y\nkoala  .g.yg\nlomba  ggggg\nwon in 3 of 6 guesses (greedy)\n"
    );
}

#[test]
fn tictactoe_asks_again_after_an_invalid_move_and_can_be_beaten() {
    // The user takes the bottom row, cells 7 to 9. In between, they repeat 7 and type a word.
    let output = game_with_input("tictactoe --strategy aggressive --json", "7\n7\nten\n8\n9\n");
    assert!(output.stderr.contains("Cell 7 is taken"), "{}", output.stderr);
    assert!(output.stderr.contains("from 1 to 9"), "{}", output.stderr);
    assert_eq!(output.status, 0);
    assert_eq!(output.json()[0]["outcome"], "won");
}

#[test]
fn tictactoe_stops_when_the_input_ends() {
    assert_eq!(game("tictactoe --second --json").json()[0]["outcome"], "stopped");
}

#[test]
fn tictactoe_audits_a_strategy_both_moving_first_and_moving_second() {
    let audits = game("tictactoe --audit --strategy aggressive --json").json();
    assert_eq!(audits[0]["moves"], "first");
    assert_eq!(audits[1]["moves"], "second");
    // Moving second, this strategy can lose in five moves, which is the shortest possible game.
    assert_eq!(audits[1]["shortest_loss"].as_array().unwrap().len(), 5);
}

#[test]
fn each_error_for_invalid_input_names_its_cause() {
    for (args, cause) in [
        ("kakurasu --rows 1,2", "both --rows and --cols"),
        ("kakurasu --rows 1,,2 --cols 1", "--rows: \"\" is not a valid target"),
        ("kakurasu --rows ,1,2 --cols 1", "- for a hidden one"),
        ("kakurasu 1/2/3/", "- for a hidden one"),
        ("kakurasu 1/2/3", "cannot form a square"),
        ("kakurasu --rows 0,0,0,0,0,0,0,0,0,0,0,0,0 --cols 0", "1 to 12 rows"),
        ("wordsearch abc/de word", "line 2 has 2 letters"),
        ("wordsearch missing.txt word", "no such file"),
        ("wordsearch ab/cd", "name the words"),
        ("wordsearch ab/cd words.txt", "pass --words"),
        ("katla --secret four", "five letters"),
        ("katla --words same/plain.txt", "no word of five letters"),
    ] {
        let output = game(args);
        assert_eq!(output.status, 2, "{args}: {}", output.stderr);
        assert!(output.stderr.contains(cause), "{args}: {}", output.stderr);
    }
}
