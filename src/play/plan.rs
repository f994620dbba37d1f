//! Which games a batch still has to play.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use super::{Outcome, Record};
use crate::site::Level;

/// How many games of each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Games(u32),
    Forever,
}

impl FromStr for Count {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(games @ 1..) => Ok(Self::Games(games)),
            _ if text.eq_ignore_ascii_case("forever") => Ok(Self::Forever),
            _ => Err("give a number of games from 1, or `forever`"),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Games(games) => games.fmt(f),
            Self::Forever => f.write_str("forever"),
        }
    }
}

/// Gives the levels in turn, so that a batch cut short has played some of each.
#[derive(Debug)]
pub struct Plan {
    /// Each level with its games to go; `None` is without end.
    queue: VecDeque<(Level, Option<u64>)>,
}

impl Plan {
    /// `count` games of each level, less those among `played`. A dated puzzle is played once.
    pub fn new(levels: &[Level], count: Count, played: &[Record]) -> Self {
        let to_go =
            |level: Level| {
                let wanted = match count {
                    _ if level.is_dated() => 1,
                    Count::Games(games) => u64::from(games),
                    Count::Forever => return None,
                };
                let name = level.to_string();
                Some(wanted.saturating_sub(
                    played.iter().filter(|record| record.level == name).count() as u64,
                ))
            };
        Self {
            queue: levels
                .iter()
                .map(|&level| (level, to_go(level)))
                .filter(|(_, left)| *left != Some(0))
                .collect(),
        }
    }

    /// `None` is without end.
    pub fn games(&self) -> Option<u64> {
        self.queue.iter().map(|(_, left)| *left).sum()
    }
}

impl Iterator for Plan {
    type Item = Level;

    fn next(&mut self) -> Option<Level> {
        let (level, left) = self.queue.pop_front()?;
        if left != Some(1) {
            self.queue.push_back((level, left.map(|games| games - 1)));
        }
        Some(level)
    }
}

/// Of the newest batch that played any of `levels` on `site`: its name, and the games that need
/// no replay. A game that ended in an error was never played out, so it is not among them.
pub fn resumed(
    mut records: Vec<Record>,
    levels: &[Level],
    site: &str,
) -> Option<(String, Vec<Record>)> {
    let names: Vec<String> = levels.iter().map(Level::to_string).collect();
    records.retain(|record| {
        names.contains(&record.level) && (record.site == site || record.site.is_empty())
    });
    let batch = records.last()?.batch.clone();
    records.retain(|record| record.batch == batch && record.outcome != Outcome::Error);
    Some((batch, records))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels() -> [Level; 3] {
        ["7x7-easy", "7x7-hard", "daily"].map(|name| name.parse().unwrap())
    }

    fn names(plan: Plan) -> String {
        plan.take(6).map(|level| level.to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn levels_take_turns_and_a_dated_one_comes_once() {
        let plan = Plan::new(&levels(), Count::Games(2), &[]);
        assert_eq!(plan.games(), Some(5));
        assert_eq!(names(plan), "7x7-easy 7x7-hard daily 7x7-easy 7x7-hard");
        let plan = Plan::new(&levels(), Count::Forever, &[]);
        assert_eq!(plan.games(), None);
        assert_eq!(names(plan), "7x7-easy 7x7-hard daily 7x7-easy 7x7-hard 7x7-easy");
    }

    #[test]
    fn resuming_takes_the_newest_matching_batch_and_replays_its_errors() {
        let record = |batch: &str, site: &str, level: &str, outcome| Record {
            batch: batch.into(),
            site: site.into(),
            level: level.into(),
            outcome,
            ..Record::default()
        };
        let records = vec![
            record("old", "practice", "7x7-hard", Outcome::Won),
            record("new", "practice", "7x7-easy", Outcome::Won),
            record("new", "practice", "7x7-hard", Outcome::Error),
            record("new", "practice", "daily", Outcome::Rejected),
            record("other levels", "practice", "10x10-easy", Outcome::Won),
            record("other site", "http://localhost/", "7x7-easy", Outcome::Won),
        ];
        let (batch, played) = resumed(records, &levels(), "practice").unwrap();
        assert_eq!(batch, "new");
        assert_eq!(
            names(Plan::new(&levels(), Count::Games(2), &played)),
            "7x7-easy 7x7-hard 7x7-hard"
        );
    }
}
