//! Tests of parsing a word-search puzzle, and of finding words in its grid.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn parse_grid(text: &str) -> Grid {
    let (grid, _words) = sheet::read(text).unwrap();
    grid
}

/// Searches the grid in `text` for `word`, and returns the starting cell and the direction of each
/// occurrence.
fn finds(text: &str, word: &str) -> Vec<(RowAndColumn, &'static str)> {
    let report = parse_grid(text).search(word, Algorithm::Brute);
    report.finds.iter().map(|find| (find.start, find.direction.name)).collect()
}

#[test]
fn words_are_found_in_all_eight_directions() {
    let centre = (1, 1);
    for (word, direction) in [
        ("ef", "right"),
        ("ei", "down-right"),
        ("eh", "down"),
        ("eg", "down-left"),
        ("ed", "left"),
        ("ea", "up-left"),
        ("eb", "up"),
        ("ec", "up-right"),
    ] {
        assert_eq!(finds("abc\ndef\nghi", word), [(centre, direction)]);
    }
}

#[test]
fn a_word_of_one_letter_is_reported_once() {
    assert_eq!(finds("abc\ndef\nghi", "e").len(), 1);
}

#[test]
fn words_are_found_regardless_of_case_spacing_and_script() {
    let top_left = (0, 0);
    for (grid, word) in [
        ("I C E\tc r e a m", "Ice-cream"),
        ("Ο Δ Ο Σ", "οδος"),
        ("CAFE\u{301}", "café"),
        ("İ Z M İ R", "izmir"),
        ("G R O ẞ", "groß"),
        ("ＡＢ", "ab"),
        ("कि ता ब", "किताब"),
        ("한글", "한글"),
    ] {
        assert_eq!(finds(grid, word), [(top_left, "right")], "{word}");
    }
}

#[test]
fn a_letter_with_an_accent_differs_from_the_plain_letter() {
    assert_eq!(finds("café", "cafe"), []);
}

#[test]
fn each_algorithm_counts_the_letters_that_it_compares() {
    let grid = parse_grid("xxxabc");
    let count = |algorithm| grid.search("abc", algorithm).comparisons;

    // Brute force compares all 6 cells with `a`. From the real `a`, it compares 2 more letters to
    // the right, and 1 to the left.
    assert_eq!(count(Algorithm::Brute), 6 + 2 + 1);

    // KMP compares all 6 letters of `xxxabc`. In the reversed line `cbaxxx`, it compares `c`, `b`,
    // `a`, and then the first `x` twice: with `b` and with `a`. After that the word no longer fits.
    assert_eq!(count(Algorithm::Kmp), 6 + 5);

    // Boyer-Moore skips `xxx` after 1 comparison, and matches `abc` with 3. The reversed line
    // takes 2.
    assert_eq!(count(Algorithm::BoyerMoore), (1 + 3) + 2);
}

#[test]
fn the_same_grid_and_words_are_read_from_every_layout() {
    for text in [
        "C A T\nO X O\nW E B\n\nCAT\nWEB\n",
        "CAT\nOXO\nWEB\n\nCAT\nWEB\n",
        "C A T\nO X O\nW E B\nCAT\nWEB\n",
        "C,A,T\nO,X,O\nW,E,B\n,,\nCAT,,\nWEB,,\n",
        "C A T\n\nO X O\n\nW E B\n\nCAT\n\nWEB\n",
        "Farm life\n3 3\nC A T\nO X O\nW E B\n\nWords:\n1. CAT\n2. WEB\n",
        "Farm\n\nCAT\nOXO\nWEB\n\n2\nCAT WEB\n",
        "# by me\n3x3\nCAT\nOXO\nWEB\n\nFind: CAT, WEB\n",
        "CAT,WEB\nC,A,T\nO,X,O\nW,E,B\n",
        "Farm life\nWords: CAT, WEB\n\n3 3\nCAT\nOXO\nWEB\n",
        "CAT WEB\nC A T\nO X O\nW E B\n",
        "Farm life, part 2\nCAT\nOXO\nWEB\n\nCAT\nWEB\n",
        "Cow\nC A T\nO X O\nW E B\n\nCAT\nWEB\n",
    ] {
        let (grid, words) = sheet::read(text).unwrap();
        let rows: Vec<String> = grid.rows().iter().map(|row| row.concat()).collect();
        assert_eq!(rows, ["CAT", "OXO", "WEB"], "{text}");
        assert_eq!(words, ["CAT", "WEB"], "{text}");
    }
}

#[test]
fn a_list_of_words_above_the_grid_is_not_mistaken_for_a_title_or_a_row() {
    // Every text has a grid of two rows.
    for (text, expected_words) in [
        ("CAT,OWL\nXCATXX\nXXOWLX", vec!["CAT", "OWL"]),
        ("CAT OWL\nXCATXX\nXXOWLX", vec!["CAT", "OWL"]),
        ("DOG,HEN\nXCATXX\nXXOWLX", vec!["DOG", "HEN"]),
        ("CAT,TAC\nXCATXX\nXXOWLX\n\nOWL", vec!["CAT", "TAC", "OWL"]),
        ("Cat, Dog and Friends\nXCATXX\nXXOWLX\n\nOWL", vec!["OWL"]),
        ("Farm life, part 2\nCAT,DOG\nXCATXX\nXXOWLX", vec!["CAT", "DOG"]),
        ("CAT, OWL,\nHEN\nX C A T X X\nX X O W L X", vec!["CAT", "OWL", "HEN"]),
        ("CAT FOX PIG\nXCATXX\nXXOWLX", vec!["CAT", "FOX", "PIG"]),
        ("OWL XX\nXOWLX\n\nCAT", vec!["CAT"]),
        ("CAT\nX,C,A,T,X,X\nX,X,O,W,L,X", vec!["CAT"]),
        ("Farm life\n\nX C A T X X\nX X O W L X", vec![]),
    ] {
        let (grid, words) = sheet::read(text).unwrap();
        assert_eq!(grid.rows().len(), 2, "{text}");
        assert_eq!(words, expected_words, "{text}");
    }
}

#[test]
fn a_damaged_row_is_reported_instead_of_being_taken_for_a_title_or_a_word() {
    for (text, reported_line) in [
        ("CA\nOXO\nWEB\n\nCAT", "line 2"),
        ("C A\nO X O\nW E B\n\nCAT", "line 2"),
        ("C A T\nO X O\nW E\n\nCAT", "line 3"),
        ("C A T\nOXO\nW E B\n\nCAT", "line 3"),
        ("CAT\nOXO\nWEB\nOX", "line 4"),
        ("CAT\nWEB\n\nC A T\nO X O\nW E B", "line 4"),
    ] {
        let error = sheet::read(text).err().unwrap().to_string();
        assert!(error.starts_with(reported_line), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(1000)
    })]

    #[test]
    fn all_algorithms_find_the_same_occurrences_and_those_spell_the_word(
        // Using very few different letters makes matches and near misses common.
        grid in "([ab]{12}\n){1,12}|([abc]{3}\n){1,9}",
        word in "[ab]{1,8}|[abcd]{1,4}",
    ) {
        let grid = parse_grid(&grid);
        let finds = grid.search(&word, Algorithm::Brute).finds;
        prop_assert_eq!(&grid.search(&word, Algorithm::Kmp).finds, &finds);
        prop_assert_eq!(&grid.search(&word, Algorithm::BoyerMoore).finds, &finds);
        for find in finds {
            let spelled: String = grid.cells_of(find).map(|(row, col)| grid.rows[row][col].as_str()).collect();
            prop_assert_eq!(&spelled, &word);
        }
    }
}
