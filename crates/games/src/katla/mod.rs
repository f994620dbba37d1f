//! Suggests guesses for Katla, the Indonesian version of Wordle.
//!
//! The player has six guesses to find a secret word of five letters. After each guess, the game
//! colours its letters: green for the right position, yellow for a letter that belongs elsewhere,
//! and grey for the rest. A "candidate" is a word that fits all the colours so far, and so could
//! still be the secret.
//!
//! `word` defines words and colours, and `list` reads a file of words. The [`Guesser`] in this file
//! chooses the guesses, either by the greedy method of a published paper or by ruling out as many
//! words as it can.

mod list;
mod word;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

pub use list::word_list;
use rayon::prelude::*;
use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};
use word::{ALPHABET_SIZE, LENGTH};
pub use word::{Colour, Colours, Word};

/// The number of guesses that a game allows.
pub const GUESSES: usize = 6;
/// The words that the greedy strategy plays first, as the paper prescribes.
const OPENERS: [&str; 2] = ["serak", "pulih"];

/// A strategy for choosing the next guess. The comments on the variants are shown in `--help`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum GuessRule {
    /// Opens with serak and pulih, and then plays the best-scoring word that fits.
    Greedy,
    /// Plays the word that rules out the most words on average.
    #[default]
    Elimination,
}

/// One guess, and the colours that the game answered it with.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Turn {
    pub guess: Word,
    pub colours: Colours,
}

/// A number for each letter in each position of a word, indexed as `table[position][letter]`.
type LetterTable = [[usize; ALPHABET_SIZE]; LENGTH];

/// Chooses guesses from a list of words.
pub struct Guesser {
    strategy: GuessRule,
    /// The words that may be guessed. The secret is assumed to be one of them.
    words: Vec<Word>,
    /// The number of words in the list that have each letter in each position.
    frequency: LetterTable,
}

impl Guesser {
    pub fn new(strategy: GuessRule, words: Vec<Word>) -> Self {
        let mut frequency = [[0; ALPHABET_SIZE]; LENGTH];
        for word in &words {
            for (position, letter) in word.0.into_iter().enumerate() {
                frequency[position][usize::from(letter)] += 1;
            }
        }
        Self { strategy, words, frequency }
    }

    /// Removes `word` from the list, so that it is never suggested again.
    pub fn forget(&mut self, word: Word) {
        self.words.retain(|&other| other != word);
    }

    /// Returns the words of the list that could still be the secret after these `turns`.
    pub fn candidates(&self, turns: &[Turn]) -> Vec<Word> {
        let fits = |word| turns.iter().all(|turn| Colours::of(turn.guess, word) == turn.colours);
        self.words.iter().copied().filter(|&word| fits(word)).collect()
    }

    /// Returns the word to guess after these `turns`, or `None` if there are no `candidates` left.
    pub fn suggest(&self, turns: &[Turn], candidates: &[Word]) -> Option<Word> {
        if candidates.len() <= 1 {
            return candidates.first().copied();
        }
        match self.strategy {
            GuessRule::Greedy => {
                self.next_opener(turns).or_else(|| self.best_scoring_candidate(turns, candidates))
            }
            GuessRule::Elimination => {
                let is_last_guess = turns.len() + 1 >= GUESSES;
                if is_last_guess {
                    // Ruling out words no longer helps, so play a word that can win.
                    candidates.first().copied()
                } else {
                    self.most_informative_word(candidates)
                }
            }
        }
    }

    /// Returns the first of the [`OPENERS`] that is in the list and has not been played. Returns
    /// `None` if there is no such word, or if the opening turns are over.
    fn next_opener(&self, turns: &[Turn]) -> Option<Word> {
        if turns.len() >= OPENERS.len() {
            return None;
        }
        for opener in OPENERS {
            let word: Word = opener.parse().expect("each opener has five letters");
            let was_played = turns.iter().any(|turn| turn.guess == word);
            if !was_played && self.words.contains(&word) {
                return Some(word);
            }
        }
        None
    }

    /// Returns the candidate with the highest score. In a tie, the first in alphabetical order
    /// wins.
    fn best_scoring_candidate(&self, turns: &[Turn], candidates: &[Word]) -> Option<Word> {
        let points = letter_points(turns);
        // The paper describes a best-first search, which takes the head of a priority queue.
        let mut queue: BinaryHeap<_> =
            candidates.iter().map(|&word| (self.score(word, &points), Reverse(word))).collect();
        let (_score, Reverse(best)) = queue.pop()?;
        Some(best)
    }

    /// Returns a word's score for the greedy strategy. Each letter scores its `points`, plus the
    /// fraction of the list that has this letter in this position. To avoid fractions, the score is
    /// multiplied by the length of the list.
    fn score(&self, word: Word, points: &LetterTable) -> usize {
        let mut score = 0;
        for (position, letter) in word.0.into_iter().map(usize::from).enumerate() {
            score += points[position][letter] * self.words.len() + self.frequency[position][letter];
        }
        score
    }

    /// Returns the word that leaves the fewest candidates on average. It may be any word of the
    /// list, even one that cannot be the secret. In a tie, the first in alphabetical order wins.
    fn most_informative_word(&self, candidates: &[Word]) -> Option<Word> {
        self.words
            .par_iter()
            .copied()
            .min_by_key(|&guess| (candidates_left(guess, candidates), guess))
    }

    /// Plays a game against `secret`, and returns its turns. The game ends when it is won, when the
    /// guesses run out, or when no word of the list fits.
    pub fn play(&self, secret: Word) -> Vec<Turn> {
        let mut turns = Vec::new();
        while !is_over(&turns) {
            let candidates = self.candidates(&turns);
            let Some(guess) = self.suggest(&turns, &candidates) else { break };
            turns.push(Turn { guess, colours: Colours::of(guess, secret) });
        }
        turns
    }

    /// Plays a game against every word of the list. Element `i` of the result is the number of
    /// games that were won with exactly `i + 1` guesses.
    pub fn audit(&self) -> [usize; GUESSES] {
        let mut wins = [0; GUESSES];
        self.play_all(&mut Vec::new(), &self.words, &mut wins);
        wins
    }

    /// Continues the games against all `secrets`, which have had the same `turns` so far, and
    /// counts the games that are won in `wins`. Games with the same turns make the same next guess,
    /// so playing them together saves computing that guess again for each.
    fn play_all(&self, turns: &mut Vec<Turn>, secrets: &[Word], wins: &mut [usize; GUESSES]) {
        let Some(guess) = self.suggest(turns, secrets) else { return };

        let mut secrets_by_colours: BTreeMap<Colours, Vec<Word>> = BTreeMap::new();
        for &secret in secrets {
            secrets_by_colours.entry(Colours::of(guess, secret)).or_default().push(secret);
        }

        for (colours, secrets) in secrets_by_colours {
            turns.push(Turn { guess, colours });
            if is_won(turns) {
                wins[turns.len() - 1] += 1;
            } else if !is_over(turns) {
                self.play_all(turns, &secrets, wins);
            }
            turns.pop();
        }
    }
}

/// Returns the points that the greedy strategy gives to each letter in each position after these
/// `turns`. A letter that is known to be in the secret gets 1 point anywhere, and 2 in a position
/// where it was green.
fn letter_points(turns: &[Turn]) -> LetterTable {
    let mut points = [[0; ALPHABET_SIZE]; LENGTH];
    for turn in turns {
        for (position, colour) in turn.colours.0.into_iter().enumerate() {
            let letter = usize::from(turn.guess.0[position]);
            if colour != Colour::Grey {
                for position_points in &mut points {
                    position_points[letter] = position_points[letter].max(1);
                }
            }
            if colour == Colour::Green {
                points[position][letter] = 2;
            }
        }
    }
    points
}

/// Returns the number of candidates that would be left after `guess`, added up over every candidate
/// that could be the secret. A lower total means a better guess.
fn candidates_left(guess: Word, candidates: &[Word]) -> u32 {
    // Group the candidates by the colours that they would give this guess.
    let mut group_sizes = [0u32; Colours::COUNT];
    for &secret in candidates {
        group_sizes[Colours::of(guess, secret).index()] += 1;
    }
    // A win leaves no candidates. This gives a small advantage to a guess that could be the secret.
    group_sizes[Colours::WON.index()] = 0;

    // Each secret in a group of `size` leaves that whole group, so the group adds `size * size`.
    group_sizes.iter().map(|size| size * size).sum()
}

/// Returns whether the last of these turns guessed the secret.
pub fn is_won(turns: &[Turn]) -> bool {
    turns.last().is_some_and(|turn| turn.colours == Colours::WON)
}

/// Returns whether the game is won or all its guesses are used.
pub fn is_over(turns: &[Turn]) -> bool {
    is_won(turns) || turns.len() == GUESSES
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A list whose first ten words differ only in their first letter. Six guesses are too few to
    /// try those one by one, so a strategy must use the other words to tell them apart.
    const LIST: &str = "bakar cakar dakar fakar jakar makar nakar pakar takar wakar \
                        serak pulih lomba jambu dunia cewek tafta";

    fn guesser(strategy: GuessRule) -> Guesser {
        Guesser::new(strategy, word_list(LIST).unwrap())
    }

    #[test]
    fn the_audit_counts_the_same_wins_as_playing_each_word_separately() {
        for strategy in [GuessRule::Greedy, GuessRule::Elimination] {
            let guesser = guesser(strategy);
            let mut wins = [0; GUESSES];
            for &secret in &guesser.words {
                let turns = guesser.play(secret);
                if is_won(&turns) {
                    wins[turns.len() - 1] += 1;
                }
            }
            assert_eq!(guesser.audit(), wins);
        }
    }

    #[test]
    fn elimination_wins_every_game_of_a_list_on_which_greedy_loses_some() {
        let games_won = |strategy| guesser(strategy).audit().iter().sum::<usize>();
        let word_count = LIST.split(' ').count();
        assert_eq!(games_won(GuessRule::Elimination), word_count);
        assert!(games_won(GuessRule::Greedy) < word_count);
    }

    #[test]
    fn greedy_opens_with_serak_and_pulih() {
        let turns = guesser(GuessRule::Greedy).play("makar".parse().unwrap());
        assert_eq!(turns[0].guess.to_string(), "serak");
        assert_eq!(turns[1].guess.to_string(), "pulih");
    }
}
