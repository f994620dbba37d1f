//! The Knuth-Morris-Pratt and Boyer-Moore algorithms for finding a word in a line of letters.
//!
//! Both find every occurrence, including overlapping ones. They also count how often they compare a
//! letter of the line with a letter of the word, so that users can see which algorithm does less
//! work.

use std::collections::HashMap;

use super::Letter;

/// An algorithm that has been prepared to search for one non-empty word.
pub trait Matcher {
    /// Returns the index in `line` at which each occurrence of the word starts, and adds the number
    /// of letters that were compared to `comparisons`.
    fn find_starts(&self, line: &[Letter], comparisons: &mut u64) -> Vec<usize>;
}

/// Searches from left to right, and never moves backwards in the line.
pub struct KnuthMorrisPratt<'a> {
    word: &'a [Letter],
    /// `borders[n]` is the length of the longest proper prefix of `word[..n]` that is also its
    /// suffix. If a match fails after `n` letters, that many letters still count as matched.
    borders: Vec<usize>,
}

impl<'a> KnuthMorrisPratt<'a> {
    /// Prepares to search for `word`, by computing its table of borders.
    pub fn new(word: &'a [Letter]) -> Self {
        let mut borders = vec![0; word.len() + 1];
        for (index, &letter) in word.iter().enumerate().skip(1) {
            // Find the longest border of `word[..index]` that `letter` extends.
            let mut border = borders[index];
            while border > 0 && word[border] != letter {
                border = borders[border];
            }
            borders[index + 1] = if word[border] == letter { border + 1 } else { 0 };
        }
        Self { word, borders }
    }
}

impl Matcher for KnuthMorrisPratt<'_> {
    fn find_starts(&self, line: &[Letter], comparisons: &mut u64) -> Vec<usize> {
        let mut starts = Vec::new();
        let mut position = 0;
        // The number of the word's letters that match the line just before `position`.
        let mut matched = 0;
        // Stop as soon as the rest of the line is too short to complete the word.
        while line.len() - position >= self.word.len() - matched {
            *comparisons += 1;
            if line[position] == self.word[matched] {
                position += 1;
                matched += 1;
                if matched == self.word.len() {
                    starts.push(position - matched);
                    matched = self.borders[matched];
                }
            } else if matched > 0 {
                matched = self.borders[matched];
            } else {
                position += 1;
            }
        }
        starts
    }
}

/// Compares the word from its last letter to its first, and after a mismatch shifts the word along
/// the line as far as is safe.
pub struct BoyerMoore<'a> {
    word: &'a [Letter],
    /// `good_suffix_shifts[n]` is the distance to shift after exactly the last `n` letters have
    /// matched.
    good_suffix_shifts: Vec<usize>,
    /// The index of each letter's last occurrence in the word.
    last_index: HashMap<Letter, usize>,
}

impl<'a> BoyerMoore<'a> {
    /// Prepares to search for `word`, by computing its tables of shifts.
    pub fn new(word: &'a [Letter]) -> Self {
        let mut last_index = HashMap::new();
        for (index, &letter) in word.iter().enumerate() {
            last_index.insert(letter, index);
        }
        Self { word, good_suffix_shifts: good_suffix_shifts(word), last_index }
    }

    /// Returns the shift after the line's `letter` failed to match the word at `index`. The shift
    /// aligns that letter with its last occurrence in the word, or moves the word past it if there
    /// is none. It is 0 if the last occurrence is to the right of `index`.
    fn bad_letter_shift(&self, letter: Letter, index: usize) -> usize {
        match self.last_index.get(&letter) {
            Some(&last_index) => index.saturating_sub(last_index),
            None => index + 1,
        }
    }
}

impl Matcher for BoyerMoore<'_> {
    fn find_starts(&self, line: &[Letter], comparisons: &mut u64) -> Vec<usize> {
        let length = self.word.len();
        let mut starts = Vec::new();
        let mut start = 0;
        while let Some(window) = line.get(start..start + length) {
            let matched = common_suffix_length(window, self.word);
            if matched == length {
                *comparisons += length as u64;
                starts.push(start);
                start += self.good_suffix_shifts[length];
            } else {
                // The letter that did not match was compared too.
                *comparisons += matched as u64 + 1;
                let mismatch = length - 1 - matched;
                let bad_letter_shift = self.bad_letter_shift(window[mismatch], mismatch);
                start += bad_letter_shift.max(self.good_suffix_shifts[matched]);
            }
        }
        starts
    }
}

/// Computes the table for Boyer-Moore's "good suffix" rule.
///
/// Entry `n` applies when exactly the last `n` letters of the word have matched. It is the smallest
/// shift after which the word still agrees with those `n` letters, and does not repeat the letter
/// that failed.
fn good_suffix_shifts(word: &[Letter]) -> Vec<usize> {
    let length = word.len();
    // Shifting by the whole length always qualifies. Smaller shifts are tried last, so that they
    // overwrite larger ones.
    let mut shifts = vec![length; length + 1];
    for shift in (1..length).rev() {
        // After the shift, this part of the word overlaps the word's previous position.
        let overlap = &word[..length - shift];
        let agreeing = common_suffix_length(word, overlap);
        if agreeing == overlap.len() {
            // The whole overlap agrees, so the shift also suits any longer match.
            shifts[agreeing..].fill(shift);
        } else {
            shifts[agreeing] = shift;
        }
    }
    shifts
}

/// Returns the number of letters at the end of `left` that equal those at the end of `right`.
fn common_suffix_length(left: &[Letter], right: &[Letter]) -> usize {
    let pairs_from_end = left.iter().rev().zip(right.iter().rev());
    pairs_from_end.take_while(|(left, right)| left == right).count()
}
