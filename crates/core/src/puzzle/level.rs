//! The site's fifteen levels.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{Display, EnumMessage, VariantArray};

/// How much thought a board takes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumMessage, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Difficulty {
    /// Falls to the three forcing rules.
    Easy,
    /// Needs some lookahead.
    Normal,
    /// Needs much lookahead.
    Hard,
}

/// A size of board that the site offers.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    /// 7, 10, 14 or 25 cells a side, in three difficulties.
    Square(usize),
    Daily,
    Weekly,
    Monthly,
}

impl Size {
    pub const ALL: [Self; 7] = [
        Self::Square(7),
        Self::Square(10),
        Self::Square(14),
        Self::Square(25),
        Self::Daily,
        Self::Weekly,
        Self::Monthly,
    ];

    /// Width and height.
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

impl FromStr for Size {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Self, LevelError> {
        let name = text.to_lowercase().replace('×', "x").replace(' ', "");
        let names = |size: &Self| {
            let (width, height) = size.dimensions();
            name == size.to_string()
                || name == format!("{width}x{height}")
                || name == format!("{height}x{width}")
                || (width == height && name == width.to_string())
        };
        Self::ALL.into_iter().find(names).ok_or(LevelError)
    }
}

/// A name that is none of the site's levels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the site has no such level. The sizes are 7x7, 10x10, 14x14 and 25x25, each easy, normal or \
     hard, and daily (30x30), weekly (30x40) and monthly (40x50)"
)]
#[non_exhaustive]
pub struct LevelError;

/// One of the site's levels. It parses from names such as `25x25-hard` and `daily`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level {
    size: Size,
    difficulty: Difficulty,
}

#[doc(hidden)]
impl Level {
    /// The daily, weekly and monthly puzzles are always hard.
    pub fn new(size: Size, difficulty: Difficulty) -> Self {
        let difficulty =
            if matches!(size, Size::Square(_)) { difficulty } else { Difficulty::Hard };
        Self { size, difficulty }
    }

    /// All levels, in the order of their numbers on the site.
    pub fn all() -> impl Iterator<Item = Self> {
        let ordinary = Size::ALL[..4].iter().flat_map(|&size| {
            [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard]
                .map(|difficulty| Self::new(size, difficulty))
        });
        ordinary.chain(
            [Size::Weekly, Size::Daily, Size::Monthly]
                .map(|size| Self::new(size, Difficulty::Hard)),
        )
    }

    pub fn size(self) -> Size {
        self.size
    }

    pub fn difficulty(self) -> Difficulty {
        self.difficulty
    }

    /// Whether the level has just one puzzle at a time: the daily, weekly or monthly.
    pub fn is_dated(self) -> bool {
        !matches!(self.size, Size::Square(_))
    }

    /// The level's `size` in the site's addresses.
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

/// A level is stored by its name.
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
        let numbers = ["7x7-easy", "14x14-normal", "25x25-hard", "weekly", "daily", "monthly"]
            .map(|level| level.parse::<Level>().unwrap().number());
        assert_eq!(numbers, [0, 7, 11, 12, 13, 14]);
    }
}
