//! The fifteen levels of the puzzle's website, puzzle-light-up.com.
//!
//! A level is a size of board together with a difficulty. Twelve levels are square boards in four
//! sizes and three difficulties. The other three are the "dated" puzzles: the daily, the weekly and
//! the monthly, each of which offers only one puzzle at a time.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{Display, EnumMessage, VariantArray};

/// How hard a board is to solve by reasoning.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumMessage, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Difficulty {
    /// Simple deductions solve the whole board.
    Easy,
    /// A few cells need lookahead, which tries a move to see if it fails.
    Normal,
    /// Many cells need lookahead.
    Hard,
}

/// A size of board that the site offers.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    /// A square board with this many cells a side: 7, 10, 14 or 25.
    Square(usize),
    Daily,
    Weekly,
    Monthly,
}

impl Size {
    /// All sizes that the site offers, from the smallest to the largest.
    pub const ALL: [Self; 7] = [
        Self::Square(7),
        Self::Square(10),
        Self::Square(14),
        Self::Square(25),
        Self::Daily,
        Self::Weekly,
        Self::Monthly,
    ];

    /// Returns the board's (width, height) in cells.
    pub fn dimensions(self) -> (usize, usize) {
        match self {
            Self::Square(side) => (side, side),
            Self::Daily => (30, 30),
            Self::Weekly => (30, 40),
            Self::Monthly => (40, 50),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Square(side) => write!(f, "{side}x{side}"),
            Self::Daily => f.write_str("daily"),
            Self::Weekly => f.write_str("weekly"),
            Self::Monthly => f.write_str("monthly"),
        }
    }
}

/// Parses a name such as `daily`, dimensions in either order such as `30x40`, or the side of a
/// square such as `25`. Case and spaces are ignored.
impl FromStr for Size {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        let name = text.to_lowercase().replace('×', "x").replace(' ', "");
        let matches_name = |size: &Self| {
            let (width, height) = size.dimensions();
            name == size.to_string()
                || name == format!("{width}x{height}")
                || name == format!("{height}x{width}")
                || (width == height && name == width.to_string())
        };
        Self::ALL.into_iter().find(matches_name).ok_or(LevelError)
    }
}

/// The error for text that does not name any of the site's levels or sizes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the site has no such level. The sizes are 7x7, 10x10, 14x14 and 25x25, each easy, normal or \
     hard, and daily (30x30), weekly (30x40) and monthly (40x50)"
)]
#[non_exhaustive]
pub struct LevelError;

/// One of the site's levels. It can be parsed from a name such as `25x25-hard` and `daily`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level {
    size: Size,
    difficulty: Difficulty,
}

#[doc(hidden)]
impl Level {
    /// Creates a level. `difficulty` is ignored for the daily, weekly and monthly puzzles, which
    /// are always hard.
    pub fn new(size: Size, difficulty: Difficulty) -> Self {
        let difficulty =
            if matches!(size, Size::Square(_)) { difficulty } else { Difficulty::Hard };
        Self { size, difficulty }
    }

    /// Returns all levels, in the order in which the site numbers them.
    pub fn all() -> impl Iterator<Item = Self> {
        let square_sizes = Size::ALL.into_iter().filter(|size| matches!(size, Size::Square(_)));
        let square_levels = square_sizes.flat_map(|size| {
            [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard]
                .map(|difficulty| Self::new(size, difficulty))
        });
        // The site numbers the weekly puzzle before the daily one.
        let dated_sizes = [Size::Weekly, Size::Daily, Size::Monthly];
        let dated_levels = dated_sizes.map(|size| Self::new(size, Difficulty::Hard));
        square_levels.chain(dated_levels)
    }

    pub fn size(self) -> Size {
        self.size
    }

    pub fn difficulty(self) -> Difficulty {
        self.difficulty
    }

    /// Returns whether this is the daily, weekly or monthly level, which offer one puzzle at a
    /// time.
    pub fn is_dated(self) -> bool {
        !matches!(self.size, Size::Square(_))
    }

    /// Returns the number that selects this level in the site's URLs, as in `?size=7`.
    pub fn number(self) -> usize {
        Self::all().take_while(|&level| level != self).count()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_dated() {
            f.pad(&self.size.to_string())
        } else {
            f.pad(&format!("{}-{}", self.size, self.difficulty))
        }
    }
}

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        let name = text.trim().to_lowercase().replace(' ', "-");
        Self::all().find(|level| level.to_string() == name).ok_or(LevelError)
    }
}

/// A level is serialized as its name, such as `25x25-hard`.
impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_understood_as_people_type_them() {
        for (text, size) in [
            ("25X25", Size::Square(25)),
            ("25", Size::Square(25)),
            ("30x30", Size::Daily),
            ("Weekly", Size::Weekly),
        ] {
            assert_eq!(text.parse(), Ok(size));
        }
        assert_eq!("8x8".parse::<Size>(), Err(LevelError));
    }

    #[test]
    fn the_levels_have_the_numbers_of_the_site() {
        for (name, number) in [
            ("7x7-easy", 0),
            ("14x14-normal", 7),
            ("25x25-hard", 11),
            ("weekly", 12),
            ("daily", 13),
            ("monthly", 14),
        ] {
            assert_eq!(name.parse::<Level>().unwrap().number(), number, "{name}");
        }
    }
}
