//! Five-letter words, and the colours with which the game answers a guess.
//!
//! As in Wordle, a letter of the guess is green if the secret word has it in the same position,
//! yellow if the secret has it in another position, and grey otherwise.

use std::fmt::{self, Write};
use std::hint::select_unpredictable;
use std::str::FromStr;

use serde::{Serialize, Serializer};

/// The number of letters in a word.
pub const LENGTH: usize = 5;
/// The number of letters from a to z.
pub(super) const ALPHABET_SIZE: usize = 26;
/// The maximum number of words in a list. Choosing a guess can compare every word with every other,
/// so the time grows with the square of this number.
pub(super) const MAX_WORDS: usize = 30_000;

/// The reason why a word, its colours or a list of words could not be parsed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a word is five letters from a to z")]
    Word,
    #[error("the colours are five of g (green), y (yellow) and . (grey), as in .gy.g")]
    Colours,
    #[error("it has no word of five letters from a to z; put one word on each line")]
    NoWords,
    #[error(
        "it looks like source code, and has no array of words in quotes; put one word on each line"
    )]
    Code,
    #[error("it is over the limit of {MAX_WORDS} five-letter words")]
    TooManyWords,
}

/// A word of five letters. Each letter is stored as a number, from 0 for `a` to 25 for `z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(pub(super) [u8; LENGTH]);

impl FromStr for Word {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let bytes: [u8; LENGTH] = text.as_bytes().try_into().map_err(|_| Error::Word)?;
        if !bytes.iter().all(u8::is_ascii_alphabetic) {
            return Err(Error::Word);
        }
        Ok(Self(bytes.map(|byte| byte.to_ascii_lowercase() - b'a')))
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for letter in self.0 {
            f.write_char(char::from(b'a' + letter))?;
        }
        Ok(())
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The game's answer to one letter of a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Grey,
    Yellow,
    Green,
}

/// The game's answer to a guess: one colour for each letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Colours(pub [Colour; LENGTH]);

impl Colours {
    /// The answer to a correct guess.
    pub const WON: Self = Self([Colour::Green; LENGTH]);
    /// The number of different values of this type: three colours in each of five positions.
    pub(super) const COUNT: usize = 3usize.pow(LENGTH as u32);

    /// Returns the colours that `guess` gets if the secret word is `secret`.
    ///
    /// Each letter of the secret can colour only one letter of the guess. So if the guess has two
    /// `s` and the secret has one, at most one `s` is green or yellow.
    pub fn of(guess: Word, secret: Word) -> Self {
        // This runs for every pair of words, so it avoids branches: `u8::from(condition)` is 1
        // or 0.

        // Count the secret's letters that have no green match. Each of them can make one letter
        // yellow.
        let mut unmatched = [0u8; ALPHABET_SIZE];
        for (&guessed, &actual) in guess.0.iter().zip(&secret.0) {
            unmatched[usize::from(actual)] += u8::from(guessed != actual);
        }

        let mut colours = [Colour::Grey; LENGTH];
        for (position, colour) in colours.iter_mut().enumerate() {
            let letter = usize::from(guess.0[position]);
            let is_green = guess.0[position] == secret.0[position];
            let is_yellow = !is_green & (unmatched[letter] > 0);
            unmatched[letter] -= u8::from(is_yellow);

            let yellow_or_grey = select_unpredictable(is_yellow, Colour::Yellow, Colour::Grey);
            *colour = select_unpredictable(is_green, Colour::Green, yellow_or_grey);
        }
        Self(colours)
    }

    /// Returns a unique number below [`Self::COUNT`] for these colours, for use as an index into an
    /// array. The five colours are read as the digits of a number in base 3.
    pub(super) fn index(self) -> usize {
        self.0.iter().fold(0, |index, &colour| 3 * index + colour as usize)
    }
}

/// Parses five colours, written as letters (`.gy.g`), as digits (`02102`), or as the coloured
/// squares that the game lets players share. In its high-contrast mode, orange replaces green and
/// blue replaces yellow.
impl FromStr for Colours {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        /// An invisible character that often follows an emoji.
        const VARIATION_SELECTOR: char = '\u{FE0F}';

        let mut colours = Vec::new();
        for symbol in text.chars() {
            match symbol.to_ascii_lowercase() {
                'g' | '2' | '🟩' | '🟧' => colours.push(Colour::Green),
                'y' | '1' | '🟨' | '🟦' => colours.push(Colour::Yellow),
                '.' | '-' | '_' | 'x' | 'b' | '0' | '⬛' | '⬜' => colours.push(Colour::Grey),
                ' ' | VARIATION_SELECTOR => {}
                _ => return Err(Error::Colours),
            }
        }
        let colours: [Colour; LENGTH] = colours.try_into().map_err(|_| Error::Colours)?;
        Ok(Self(colours))
    }
}

impl fmt::Display for Colours {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for colour in self.0 {
            f.write_char(match colour {
                Colour::Grey => '.',
                Colour::Yellow => 'y',
                Colour::Green => 'g',
            })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the colours of a guess as text, with `g` for green, `y` for yellow and `.` for grey.
    fn colours(guess: &str, secret: &str) -> String {
        Colours::of(guess.parse().unwrap(), secret.parse().unwrap()).to_string()
    }

    #[test]
    fn letters_are_green_in_the_right_position_and_yellow_in_another() {
        assert_eq!(colours("audio", "lomba"), "y...y");
        assert_eq!(colours("koala", "lomba"), ".g.yg");
    }

    #[test]
    fn a_repeated_letter_is_coloured_only_as_often_as_the_secret_has_it() {
        assert_eq!(colours("salsa", "kasur"), "yg...");
    }

    #[test]
    fn colours_can_be_written_as_letters_digits_or_squares() {
        for text in [".g.yg", "-G0y2", "⬛\u{FE0F}🟩⬜🟨🟩", "⬛🟧⬜🟦🟧"] {
            assert_eq!(text.parse::<Colours>().unwrap().to_string(), ".g.yg", "{text}");
        }
    }
}
