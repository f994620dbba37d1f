//! Knuth-Morris-Pratt and Boyer-Moore. Each finds every start of a word in a line, overlapping
//! ones too, and counts its comparisons of a letter of the line with a letter of the word.

use std::collections::HashMap;

use super::Letter;

/// For each prefix of `word`, the length of the longest shorter prefix that also ends it.
fn borders(word: &[Letter]) -> Vec<usize> {
    let mut borders = vec![0; word.len() + 1];
    for (at, &letter) in word.iter().enumerate().skip(1) {
        let mut border = borders[at];
        while border > 0 && word[border] != letter {
            border = borders[border];
        }
        borders[at + 1] = border + usize::from(word[border] == letter);
    }
    borders
}

pub fn knuth_morris_pratt(word: &[Letter]) -> impl Fn(&[Letter], &mut u64) -> Vec<usize> {
    let borders = borders(word);
    move |line, comparisons| {
        let (mut starts, mut at, mut matched) = (Vec::new(), 0, 0);
        while line.len() - at >= word.len() - matched {
            *comparisons += 1;
            if line[at] == word[matched] {
                (at, matched) = (at + 1, matched + 1);
                if matched == word.len() {
                    starts.push(at - matched);
                    matched = borders[matched];
                }
            } else if matched > 0 {
                matched = borders[matched];
            } else {
                at += 1;
            }
        }
        starts
    }
}

/// For each count of letters matched at the word's end, the least shift that keeps them matched
/// and brings another letter to the place that failed.
fn good_suffix_shifts(word: &[Letter]) -> Vec<usize> {
    let length = word.len();
    let mut shifts = vec![length; length + 1];
    for shift in (1..length).rev() {
        let pairs = word.iter().rev().zip(word[..length - shift].iter().rev());
        let agreed = pairs.take_while(|(a, b)| a == b).count();
        if agreed == length - shift {
            shifts[agreed..].fill(shift);
        } else {
            shifts[agreed] = shift;
        }
    }
    shifts
}

pub fn boyer_moore(word: &[Letter]) -> impl Fn(&[Letter], &mut u64) -> Vec<usize> {
    let shifts = good_suffix_shifts(word);
    let after_last: HashMap<Letter, usize> = word.iter().copied().zip(1..).collect();
    move |line, comparisons| {
        let (mut starts, mut start) = (Vec::new(), 0);
        while let Some(window) = line.get(start..start + word.len()) {
            let mismatch = (0..word.len()).rev().find(|&at| {
                *comparisons += 1;
                window[at] != word[at]
            });
            if let Some(at) = mismatch {
                let bad_letter =
                    (at + 1).saturating_sub(*after_last.get(&window[at]).unwrap_or(&0));
                start += bad_letter.max(shifts[word.len() - 1 - at]);
            } else {
                starts.push(start);
                start += shifts[word.len()];
            }
        }
        starts
    }
}
