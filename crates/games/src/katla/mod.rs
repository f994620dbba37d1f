//! Katla, the Indonesian Wordle: six guesses at a word of five letters.

mod list;
mod word;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

pub use list::word_list;
use rayon::prelude::*;
use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};
use word::LENGTH;
pub use word::{Colour, Colours, Word};

/// How many guesses a game allows.
pub const GUESSES: usize = 6;
/// The paper's first two guesses.
const OPENERS: [&str; 2] = ["serak", "pulih"];

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum GuessRule {
    /// The paper's best-first search, which opens with serak and pulih.
    Greedy,
    /// The guess that rules out most words on average.
    #[default]
    Elimination,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Turn {
    pub guess: Word,
    pub colours: Colours,
}

/// Chooses guesses from a list of words.
pub struct Guesser {
    strategy: GuessRule,
    words: Vec<Word>,
    /// How many words have each letter at each position.
    frequency: [[usize; 26]; LENGTH],
}

impl Guesser {
    pub fn new(strategy: GuessRule, words: Vec<Word>) -> Self {
        let mut frequency = [[0; 26]; LENGTH];
        for (at, letter) in words.iter().flat_map(|word| word.0.into_iter().enumerate()) {
            frequency[at][usize::from(letter)] += 1;
        }
        Self { strategy, words, frequency }
    }

    /// Never suggests `word` again.
    pub fn forget(&mut self, word: Word) {
        self.words.retain(|&other| other != word);
    }

    /// The words that could still be the secret.
    pub fn candidates(&self, turns: &[Turn]) -> Vec<Word> {
        let fits = |word| turns.iter().all(|turn| Colours::of(turn.guess, word) == turn.colours);
        self.words.iter().copied().filter(|&word| fits(word)).collect()
    }

    /// The next guess, or `None` if there are no `candidates`.
    pub fn suggest(&self, turns: &[Turn], candidates: &[Word]) -> Option<Word> {
        match self.strategy {
            _ if candidates.len() <= 1 => candidates.first().copied(),
            GuessRule::Greedy => self.opener(turns).or_else(|| self.best_first(turns, candidates)),
            // The last guess can only win, so it must be a word that fits.
            GuessRule::Elimination if turns.len() + 1 >= GUESSES => candidates.first().copied(),
            GuessRule::Elimination => self.most_telling(candidates),
        }
    }

    fn opener(&self, turns: &[Turn]) -> Option<Word> {
        let mut openers = OPENERS.into_iter().flat_map(str::parse);
        let is_new = |word: &Word| turns.iter().all(|turn| turn.guess != *word);
        openers
            .find(|word| turns.len() < OPENERS.len() && is_new(word) && self.words.contains(word))
    }

    /// The head of the paper's priority queue. A letter scores 2 points where it was green, 1 if it
    /// is known to be elsewhere, and the share of the list that has it at this position.
    fn best_first(&self, turns: &[Turn], candidates: &[Word]) -> Option<Word> {
        let mut points = [[0; 26]; LENGTH];
        for turn in turns {
            for (at, (letter, colour)) in turn.guess.0.into_iter().zip(turn.colours.0).enumerate() {
                for (position, points) in points.iter_mut().enumerate() {
                    let earned = match colour {
                        Colour::Green if position == at => 2,
                        Colour::Green | Colour::Yellow => 1,
                        Colour::Grey => 0,
                    };
                    points[usize::from(letter)] = earned.max(points[usize::from(letter)]);
                }
            }
        }
        let score = |word: Word| -> usize {
            let letters = word.0.into_iter().map(usize::from).enumerate();
            letters.map(|(at, l)| points[at][l] * self.words.len() + self.frequency[at][l]).sum()
        };
        let mut queue: BinaryHeap<_> =
            candidates.iter().map(|&word| (score(word), Reverse(word))).collect();
        queue.pop().map(|(_, Reverse(word))| word)
    }

    /// The word of the whole list that leaves the fewest candidates, added up over every secret.
    fn most_telling(&self, candidates: &[Word]) -> Option<Word> {
        self.words.par_iter().copied().min_by_key(|&guess| {
            let mut groups = [0u32; Colours::COUNT];
            for &secret in candidates {
                groups[Colours::of(guess, secret).index()] += 1;
            }
            // A win leaves none, which favours a word that fits.
            groups[Colours::WON.index()] = 0;
            (groups.iter().map(|size| size * size).sum::<u32>(), guess)
        })
    }

    /// Plays against `secret` until it wins, runs out of guesses, or has no word that fits.
    pub fn play(&self, secret: Word) -> Vec<Turn> {
        let mut turns = Vec::new();
        while !is_over(&turns)
            && let Some(guess) = self.suggest(&turns, &self.candidates(&turns))
        {
            turns.push(Turn { guess, colours: Colours::of(guess, secret) });
        }
        turns
    }

    /// For 1 to 6 guesses, how many words of the list are won in that many.
    pub fn audit(&self) -> [usize; GUESSES] {
        let mut wins = [0; GUESSES];
        self.explore(&mut Vec::new(), &self.words, &mut wins);
        wins
    }

    /// Plays all `secrets` at once, since games that have seen the same colours guess alike.
    fn explore(&self, turns: &mut Vec<Turn>, secrets: &[Word], wins: &mut [usize; GUESSES]) {
        let Some(guess) = self.suggest(turns, secrets) else { return };
        let mut groups: BTreeMap<Colours, Vec<Word>> = BTreeMap::new();
        for &secret in secrets {
            groups.entry(Colours::of(guess, secret)).or_default().push(secret);
        }
        for (colours, secrets) in groups {
            turns.push(Turn { guess, colours });
            if is_won(turns) {
                wins[turns.len() - 1] += 1;
            } else if !is_over(turns) {
                self.explore(turns, &secrets, wins);
            }
            turns.pop();
        }
    }
}

pub fn is_won(turns: &[Turn]) -> bool {
    turns.last().is_some_and(|turn| turn.colours == Colours::WON)
}

pub fn is_over(turns: &[Turn]) -> bool {
    is_won(turns) || turns.len() == GUESSES
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten words that differ in one letter, which is too many to try one by one.
    const LIST: &str = "bakar cakar dakar fakar jakar makar nakar pakar takar wakar \
                        serak pulih lomba jambu dunia cewek tafta";

    fn guesser(strategy: GuessRule) -> Guesser {
        Guesser::new(strategy, word_list(LIST).unwrap())
    }

    #[test]
    fn the_audit_is_what_playing_each_word_gives() {
        for guesser in [GuessRule::Greedy, GuessRule::Elimination].map(guesser) {
            let mut wins = [0; GUESSES];
            for turns in guesser.words.iter().map(|&secret| guesser.play(secret)) {
                wins[turns.len() - 1] += usize::from(is_won(&turns));
            }
            assert_eq!(guesser.audit(), wins);
        }
    }

    #[test]
    fn elimination_wins_where_greedy_runs_out_of_guesses() {
        let wins = |strategy| guesser(strategy).audit().iter().sum::<usize>();
        assert_eq!(wins(GuessRule::Elimination), LIST.split(' ').count());
        assert!(wins(GuessRule::Greedy) < wins(GuessRule::Elimination));
    }

    #[test]
    fn greedy_opens_as_the_paper_does() {
        let turns = guesser(GuessRule::Greedy).play("makar".parse().unwrap());
        assert_eq!([0, 1].map(|turn| turns[turn].guess.to_string()), OPENERS);
    }
}
