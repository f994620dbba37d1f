//! The flags `--size` and `--difficulty`, which choose the levels.
//!
//! A *level* is a size together with a difficulty, such as `10x10-hard`. The daily, weekly and
//! monthly puzzles are the *dated* levels. They are chosen by `--size` alone, because each exists
//! in only one difficulty.

use lightup_core::{Difficulty, Level, LevelError, Size};

use crate::cli::parsers::named;

/// The sizes that are played if `--size` is not given.
const DEFAULT_SIZES: &[SizeValue] = &[SizeValue::Size(Size::Square(7))];

/// The flags that choose the levels. Each list is empty if its flag is not given.
#[derive(clap::Args)]
#[command(next_help_heading = "Level")]
pub struct LevelArgs {
    /// The board size: 7x7, 10x10, 14x14, 25x25, daily, weekly or monthly. You can also give a
    /// level such as 25x25-hard, a list with commas, or `all` [default: 7x7]
    #[arg(long, value_delimiter = ',', value_parser = parse_size)]
    size: Vec<SizeValue>,
    /// The difficulty: easy, normal or hard. You can also give a list with commas, or `all`
    /// [default: easy, but all with --size all]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = parse_difficulty)]
    difficulty: Vec<DifficultyValue>,
}

/// One value of `--size`.
#[derive(Clone, Copy, PartialEq)]
enum SizeValue {
    All,
    Size(Size),
    /// A size with its own difficulty, such as `25x25-hard`.
    Level(Level),
}

/// One value of `--difficulty`.
#[derive(Clone, Copy, PartialEq)]
enum DifficultyValue {
    All,
    One(Difficulty),
}

impl LevelArgs {
    /// Returns whether the user gave `--size` or `--difficulty`.
    pub fn is_given(&self) -> bool {
        !self.size.is_empty() || !self.difficulty.is_empty()
    }

    /// Returns the levels to play, smallest first. Warns if `--difficulty` contradicts the only
    /// level.
    pub fn levels(&self) -> Vec<Level> {
        let mut levels: Vec<Level> = Level::all().filter(|&level| self.asks_for(level)).collect();
        levels.sort();
        if let [level] = levels[..]
            && !self.difficulty.is_empty()
            && !self.asks_for_difficulty_of(level)
        {
            tracing::warn!("{level} has its own difficulty, so --difficulty is ignored");
        }
        levels
    }

    /// Returns whether `level` is one of the levels to play, with defaults for missing flags.
    fn asks_for(&self, level: Level) -> bool {
        let sizes = if self.size.is_empty() { DEFAULT_SIZES } else { &self.size };
        if sizes.contains(&SizeValue::Level(level)) {
            return true;
        }
        let asks_for_size =
            sizes.contains(&SizeValue::All) || sizes.contains(&SizeValue::Size(level.size()));
        asks_for_size && self.asks_for_difficulty_of(level)
    }

    /// Returns whether `--difficulty`, or its default, lets `level` be played.
    fn asks_for_difficulty_of(&self, level: Level) -> bool {
        if level.is_dated() {
            return true;
        }
        if self.difficulty.is_empty() {
            return self.size.contains(&SizeValue::All) || level.difficulty() == Difficulty::Easy;
        }
        self.lists_difficulty(level.difficulty())
    }

    /// Returns whether `--difficulty` has this difficulty or `all` among its values.
    fn lists_difficulty(&self, difficulty: Difficulty) -> bool {
        self.difficulty.contains(&DifficultyValue::All)
            || self.difficulty.contains(&DifficultyValue::One(difficulty))
    }

    /// Returns whether the flags ask for no level other than `level`. This is true if neither flag
    /// is given. `play ADDRESS` uses it to check that the flags do not contradict the address.
    pub fn allows(&self, level: Level) -> bool {
        let sizes_agree = self.size.iter().all(|&value| {
            value == SizeValue::Size(level.size()) || value == SizeValue::Level(level)
        });
        let difficulties_agree =
            self.difficulty.iter().all(|&value| value == DifficultyValue::One(level.difficulty()));
        sizes_agree && (level.is_dated() || difficulties_agree)
    }

    /// Returns whether `level` passes the flags when they are used as a filter, as in `experiment`.
    ///
    /// Unlike in [`Self::levels`], there are no defaults. Without `--difficulty`, every difficulty
    /// passes. Without `--size`, every size passes except the dated levels.
    pub fn selects(&self, level: Level) -> bool {
        let size_passes = if self.size.is_empty() {
            !level.is_dated()
        } else {
            let matching = [SizeValue::All, SizeValue::Size(level.size()), SizeValue::Level(level)];
            self.size.iter().any(|value| matching.contains(value))
        };
        let difficulty_passes =
            self.difficulty.is_empty() || self.lists_difficulty(level.difficulty());
        size_passes && difficulty_passes
    }
}

fn parse_size(text: &str) -> Result<SizeValue, LevelError> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(SizeValue::All);
    }
    if let Ok(size) = text.parse() {
        return Ok(SizeValue::Size(size));
    }
    text.trim().parse().map(SizeValue::Level)
}

fn parse_difficulty(text: &str) -> Result<DifficultyValue, &'static str> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(DifficultyValue::All);
    }
    let difficulty = named(text.trim()).ok_or("the difficulties are easy, normal and hard")?;
    Ok(DifficultyValue::One(difficulty))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        level: LevelArgs,
    }

    /// Returns the names of the levels that these flags ask for.
    fn levels(flags: &str) -> Vec<String> {
        let flags = Flags::parse_from(format!("bot {flags}").split_whitespace());
        flags.level.levels().iter().map(Level::to_string).collect()
    }

    #[test]
    fn a_size_may_be_one_number_and_a_difficulty_may_be_in_capitals() {
        assert_eq!(levels("--size 25 --difficulty EASY"), ["25x25-easy"]);
    }

    #[test]
    fn the_difficulty_applies_only_to_sizes_that_have_none_of_their_own() {
        // The daily puzzle is the only one of 30x30.
        assert_eq!(levels("--size 30x30,7x7 --difficulty normal"), ["7x7-normal", "daily"]);
        assert_eq!(
            levels("--size 25x25-normal,10 --difficulty hard"),
            ["10x10-hard", "25x25-normal"]
        );
    }

    #[test]
    fn every_level_can_be_chosen_by_its_name() {
        for name in Level::all().map(|level| level.to_string()) {
            assert_eq!(levels(&format!("--size {name}")), [name]);
        }
    }

    #[test]
    fn size_all_means_the_four_square_sizes_and_the_three_dated_levels() {
        let (square_sizes, difficulties, dated_levels) = (4, 3, 3);
        assert_eq!(levels("--size all").len(), square_sizes * difficulties + dated_levels);
        assert_eq!(levels("--size all --difficulty hard").len(), square_sizes + dated_levels);
    }
}
