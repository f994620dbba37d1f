//! Words, the colours that a guess earns, and lists of words.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::{Serialize, Serializer};

pub const LENGTH: usize = 5;
/// The most words in a list. Elimination weighs every word against every other.
const MAX_WORDS: usize = 30_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a word is five letters from a to z")]
    Word,
    #[error("the colours are five of g (green), y (yellow) and . (grey), as in .gy.g")]
    Colours,
    #[error("it has no word of five letters from a to z; give one word a line")]
    NoWords,
    #[error("it is over the limit of {MAX_WORDS} five-letter words")]
    TooManyWords,
}

/// Five letters, each as its place in the alphabet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(pub(super) [u8; LENGTH]);

impl FromStr for Word {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match <[u8; LENGTH]>::try_from(text.as_bytes()) {
            Ok(bytes) if bytes.iter().all(u8::is_ascii_alphabetic) => {
                Ok(Self(bytes.map(|byte| byte.to_ascii_lowercase() - b'a')))
            }
            _ => Err(Error::Word),
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|letter| f.write_char(char::from(b'a' + letter)))
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Grey,
    Yellow,
    Green,
}

/// The game's answer to a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Colours(pub [Colour; LENGTH]);

impl Colours {
    pub const WON: Self = Self([Colour::Green; LENGTH]);
    /// How many different answers can be written.
    pub(super) const COUNT: usize = 3usize.pow(LENGTH as u32);

    /// A repeated letter is yellow only as often as the secret has it to spare.
    pub fn of(guess: Word, secret: Word) -> Self {
        let mut spare = [0u8; 26];
        for (&guessed, &letter) in guess.0.iter().zip(&secret.0) {
            spare[usize::from(letter)] += u8::from(guessed != letter);
        }
        // Without branches, since elimination calls this for every pair of words.
        Self(std::array::from_fn(|at| {
            let spare = &mut spare[usize::from(guess.0[at])];
            let is_green = guess.0[at] == secret.0[at];
            let is_yellow = !is_green & (*spare > 0);
            *spare -= u8::from(is_yellow);
            let rank = 2 * usize::from(is_green) + usize::from(is_yellow);
            [Colour::Grey, Colour::Yellow, Colour::Green][rank]
        }))
    }

    /// A different number below [`Self::COUNT`] for each answer.
    pub(super) fn index(self) -> usize {
        self.0.iter().fold(0, |index, &colour| 3 * index + colour as usize)
    }
}

/// Reads letters, digits, or the squares that the game shares.
impl FromStr for Colours {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let symbols = text.chars().filter(|&symbol| !matches!(symbol, ' ' | '\u{FE0F}'));
        let colours = symbols.map(|symbol| match symbol.to_ascii_lowercase() {
            'g' | '2' | '🟩' => Ok(Colour::Green),
            'y' | '1' | '🟨' => Ok(Colour::Yellow),
            '.' | '-' | '_' | 'x' | 'b' | '0' | '⬛' | '⬜' => Ok(Colour::Grey),
            _ => Err(Error::Colours),
        });
        colours.collect::<Result<Vec<_>, _>>()?.try_into().map(Self).map_err(|_| Error::Colours)
    }
}

impl fmt::Display for Colours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&colour| f.write_char(['.', 'y', 'g'][colour as usize]))
    }
}

/// The five-letter words of a plain list or a hunspell dictionary, in order and each once.
///
/// A dictionary opens with a count and has one stem a line, before any `/flags`. Its capitalised
/// stems are names, which the game does not take.
pub fn word_list(text: &str) -> Result<Vec<Word>, Error> {
    let is_hunspell = text.lines().next().is_some_and(|line| line.trim().parse::<u32>().is_ok());
    let mut words: Vec<Word> = if is_hunspell {
        let stems = text.lines().filter_map(|line| line.trim().split(['/', '\t']).next());
        stems.filter(|stem| !stem.contains(char::is_uppercase)).flat_map(str::parse).collect()
    } else {
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let is_gap = |symbol: char| symbol.is_whitespace() || ",;\"/".contains(symbol);
        lines.flat_map(|line| line.split(is_gap)).flat_map(str::parse).collect()
    };
    words.sort_unstable();
    words.dedup();
    match words.len() {
        0 => Err(Error::NoWords),
        1..=MAX_WORDS => Ok(words),
        _ => Err(Error::TooManyWords),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_a_guess() {
        let colours = |guess: &str, secret: &str| {
            Colours::of(guess.parse().unwrap(), secret.parse().unwrap()).to_string()
        };
        // The paper's examples.
        assert_eq!(colours("audio", "lomba"), "y...y");
        assert_eq!(colours("koala", "lomba"), ".g.yg");
        assert_eq!(colours("salsa", "kasur"), "yg...");
        assert_eq!("⬛️🟩⬜🟨🟩".parse::<Colours>(), "-G0y2".parse());
    }

    #[test]
    fn reads_both_kinds_of_list() {
        let list = |text| word_list(text).unwrap().iter().map(Word::to_string).collect::<Vec<_>>();
        assert_eq!(list("4\nlomba/DkM\nBogor\naudio\nab-ab\n"), ["audio", "lomba"]);
        assert_eq!(list("# short words\nLOMBA, audio\nlomba\nkata\n"), ["audio", "lomba"]);
        assert_eq!(word_list("kata\n"), Err(Error::NoWords));
    }
}
