//! Words, and the colours that a guess earns.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::{Serialize, Serializer};

pub const LENGTH: usize = 5;
/// The most words in a list. Elimination weighs every word against every other.
pub(super) const MAX_WORDS: usize = 30_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a word is five letters from a to z")]
    Word,
    #[error("the colours are five of g (green), y (yellow) and . (grey), as in .gy.g")]
    Colours,
    #[error("it has no word of five letters from a to z; give one word a line")]
    NoWords,
    #[error("it looks like source code, and has no array of words in quotes; give one word a line")]
    Code,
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

/// Reads letters, digits, or the squares that the game shares, also in high contrast.
impl FromStr for Colours {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let symbols = text.chars().filter(|&symbol| !matches!(symbol, ' ' | '\u{FE0F}'));
        let colours = symbols.map(|symbol| match symbol.to_ascii_lowercase() {
            'g' | '2' | '🟩' | '🟧' => Ok(Colour::Green),
            'y' | '1' | '🟨' | '🟦' => Ok(Colour::Yellow),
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
        assert_eq!("⬛🟧⬜🟦🟧".parse::<Colours>(), ".g.yg".parse());
    }
}
