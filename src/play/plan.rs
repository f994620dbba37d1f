//! Which games a batch still has to play.

use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;

use super::Record;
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

    /// Takes back a game that was handed out and not played.
    pub fn put_back(&mut self, level: Level) {
        self.queue.push_front((level, Some(1)));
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

/// A name for a new batch. Its first part stands for the levels, by which a resume finds it.
pub fn batch_name(levels: &[Level]) -> String {
    format!("{}{:08x}", name_prefix(levels), rand::random::<u32>())
}

fn name_prefix(levels: &[Level]) -> String {
    format!("{:04x}-", levels.iter().fold(0, |set, level| set | 1 << level.number()))
}

/// The records of the newest batch of just these levels on `site`.
pub fn newest_batch(mut records: Vec<Record>, levels: &[Level], site: &str) -> Vec<Record> {
    let prefix = name_prefix(levels);
    records.retain(|record| record.batch.starts_with(&prefix) && record.site == site);
    let newest = records.last().map(|record| record.batch.clone()).unwrap_or_default();
    records.retain(|record| record.batch == newest);
    records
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
    fn resuming_takes_the_newest_batch_of_the_same_levels_and_site() {
        let record = |batch: &str, site: &str, level: &str| Record {
            batch: batch.into(),
            site: site.into(),
            level: level.into(),
            ..Record::default()
        };
        let new = batch_name(&levels());
        let records = vec![
            record(&batch_name(&levels()), "practice", "7x7-hard"),
            record(&new, "practice", "7x7-easy"),
            record(&batch_name(&levels()[..1]), "practice", "7x7-easy"),
            record(&new, "practice", "daily"),
            record("", "practice", "7x7-easy"),
            record(&batch_name(&levels()), "http://localhost/", "7x7-easy"),
        ];
        let played = newest_batch(records, &levels(), "practice");
        assert_eq!(
            names(Plan::new(&levels(), Count::Games(2), &played)),
            "7x7-easy 7x7-hard 7x7-hard"
        );
    }
}
